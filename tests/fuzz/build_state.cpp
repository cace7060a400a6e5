// Input: the records of a build state, one a line and without their checksums.

#include "commands/build/build_state.hpp"

#include <fmt/core.h>

#include "commands/build/state_place.hpp"
#include "fuzz/checks.hpp"
#include "fuzz/tree.hpp"
#include "os/checksum.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    fuzz::enter_sample_tree();
    std::string stored = "pyext build state 3 2\n";
    for (const std::string& record : text::split(fuzz::as_text(data, size), "\n")) {
        stored += fmt::format("{} {}{}", os::checksum(record), record, '\0');
    }
    os::make_directories("base");
    os::write_file(commands::state_file_for(path::absolute("base"), "lib"), stored);

    commands::BuildState state(path::absolute("base/lib"), path::absolute("base"));
    state.claim("build_py", {"kept.py", "new/module.py"});
    os::make_directories("base/lib");
    os::write_file("base/lib/kept.py", "");
    state.settle("build_py");
    // Whatever the records say, nothing that is claimed or lies outside the folder is touched.
    fuzz::require(os::is_file("base/lib/kept.py") && os::is_file("x") && os::is_file("a/b/y"));
    return 0;
}
