#include "cli/subcommand.hpp"
#include "os/files.hpp"
#include "release/release.hpp"
#include "sources/project_source.hpp"

namespace pyext::cli {
namespace {

int run_release(const Arguments& arguments) {
    if (arguments.operands.size() > 1) {
        throw Error(ErrorKind::usage, "pyext release takes one folder");
    }
    const std::string project = arguments.operands.empty() ? "." : arguments.operands.front();
    if (!os::is_directory(project)) {
        throw Error(ErrorKind::usage, "cannot find the folder " + text::quoted(project))
            .with_hint("pyext release takes a project's folder, and builds the sdist itself");
    }
    sources::require_project(project, project, ErrorKind::usage);
    const release::Summary summary =
        release::release(release::read_options(project, arguments.uses, arguments.settings));
    print(summary.text());
    return summary.has_passed ? 0 : 1;
}

const bool release_is_known = register_subcommand([]() -> Subcommand {
    std::vector<Option> options;
    for (const release::OptionRow& row : release::option_rows()) {
        options.push_back({row.name, row.value_name, row.help, row.short_name});
    }
    return {.name = "release",
            .operands = "[PATH]",
            .summary = "Build an sdist and tested manylinux wheels for every Python",
            .options = options,
            .run = run_release};
});

}  // namespace
}  // namespace pyext::cli
