// Input: a pattern, to expand in a tree with hidden files and links that loop or dangle.

#include "project/files/glob.hpp"

#include <algorithm>

#include "fuzz/checks.hpp"
#include "fuzz/tree.hpp"
#include "project/files/wildcard.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext;
    using namespace pyext::fuzz;
    enter_sample_tree();
    const std::string pattern(as_text(data, size));
    if (could_leave_the_tree(pattern)) {
        return 0;
    }
    accepts([&] {
        const Strings visible = project::glob(pattern, {.recursive = true});
        const Strings all = project::glob(pattern, {.recursive = true, .hidden = true});
        require(visible.size() <= all.size());
        for (const std::string& match : visible) {
            require(os::exists(match) || os::is_symlink(match));
            require(project::glob(project::Wildcard::escape(match)).size() == 1);
        }
    });
    return 0;
}
