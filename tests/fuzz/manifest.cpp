#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "os/error.hpp"
#include "project/file_selection.hpp"
#include "support/scratch.hpp"

namespace {

using namespace pyext;

/// Each rule alone, so that none can spare another a walk.
Strings select_one_by_one(const std::vector<project::ManifestRule>& rules,
                          const project::SelectionOptions& options) {
    Strings files;
    for (const project::ManifestRule& rule : rules) {
        files = project::select_files(std::move(files), {rule}, options).files;
    }
    return files;
}

bool could_leave_the_tree(const project::ManifestRule& rule) {
    const std::string whole = path::join(rule.folder, rule.pattern);
    return path::is_absolute(whole) || text::contains(whole, "..");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const testing::Scratch scratch;
    if (!os::exists("x")) {
        for (const char* name : {"x", "a/x", "a/b/y", "b/.z", "b/a/\u00e9"}) {
            scratch.write(name);
        }
    }
    try {
        auto rules = project::parse_manifest_template(std::string(data, data + size), "fuzz").rules;
        std::erase_if(rules, could_leave_the_tree);
        for (const auto dialect :
             {project::ManifestDialect::setuptools, project::ManifestDialect::distutils}) {
            const project::SelectionOptions options{.dialect = dialect};
            if (project::select_files({}, rules, options).files !=
                select_one_by_one(rules, options)) {
                std::abort();
            }
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
