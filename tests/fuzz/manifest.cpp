// Input: a MANIFEST.in.

#include "fuzz/checks.hpp"
#include "fuzz/tree.hpp"
#include "project/files/file_selection.hpp"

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

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    enter_sample_tree();
    accepts([&] {
        auto rules = project::parse_manifest_template(as_text(data, size), "fuzz").rules;
        std::erase_if(rules, [](const project::ManifestRule& rule) {
            return could_leave_the_tree(path::join(rule.folder, rule.pattern));
        });
        for (const auto dialect :
             {project::ManifestDialect::setuptools, project::ManifestDialect::distutils}) {
            const project::SelectionOptions options{.dialect = dialect};
            require(project::select_files({}, rules, options).files ==
                    select_one_by_one(rules, options));
        }
    });
    return 0;
}
