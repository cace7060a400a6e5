// Input: the records in which a compiler's dependencies arrive. pyext reads these in place of a
// dependency file; a compiler that crashes can leave them in any state.

#include "exec/trace/file_log.hpp"

#include <unistd.h>

#include <cstddef>

#include "exec/trace/file_accesses.hpp"
#include "fuzz/checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    using fuzz::require;
    static const exec::FileLog log("/", "");
    static const int memory = [] {
        os::Launch launch{.environment = os::Environment{}};
        log.attach(launch, "");
        return launch.inherited.back();
    }();

    const std::uint64_t used = sizeof(preload::LogHeader) + size;
    require(::pwrite(memory, &used, sizeof used, offsetof(preload::LogHeader, used)) >= 0);
    require(::pwrite(memory, data, size, sizeof(preload::LogHeader)) >= 0);

    const exec::FileAccesses accesses(
        log, [](const std::string&) { return toolchain::ProgramKind::tool; });
    // A log that does not end on a whole record must never pass for the complete list.
    require(size % 8 == 0 || !accesses.is_complete);
    for (const auto& [path, use] : accesses.uses) {
        require(text::contains(fuzz::as_text(data, size), path));
    }
    return 0;
}
