// Input: the records of a build state, one a line and without their checksums.

#include "commands/build/build_state.hpp"

#include <fmt/core.h>

#include "fuzz/checks.hpp"
#include "fuzz/tree.hpp"
#include "os/checksum.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    fuzz::enter_sample_tree();
    std::string stored = "pyext build state 2 2\n";
    for (const std::string& record : text::split(fuzz::as_text(data, size), "\n")) {
        stored += fmt::format("{} {}{}", os::checksum(record), record, '\0');
    }
    os::write_file("state", stored);

    commands::BuildState state(path::absolute("lib"), path::absolute("state"));
    state.claim("build_py", {"kept.py", "new/module.py"});
    os::make_directories("lib");
    os::write_file("lib/kept.py", "");
    state.settle("build_py");
    // Whatever the records say, nothing that is claimed or lies outside the folder is touched.
    fuzz::require(os::is_file("lib/kept.py") && os::is_file("x") && os::is_file("a/b/y"));
    return 0;
}
