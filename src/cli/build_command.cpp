#include "cli/subcommand.hpp"
#include "driver/build.hpp"
#include "driver/environments.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sources/fetch.hpp"
#include "sources/project_source.hpp"

namespace pyext::cli {
namespace {

driver::BuildRequest read_build_request(const Arguments& arguments) {
    if (arguments.operands.size() > 1) {
        throw Error(ErrorKind::usage, "pyext build takes one folder, sdist or NAME==VERSION");
    }
    const auto output = arguments.value("out-dir");
    driver::BuildRequest request{
        .source = arguments.operands.empty() ? "." : arguments.operands.front(),
        .goal = {.kind = ipc::Goal::Kind::archives,
                 .config_settings = arguments.values("config-setting"),
                 .output = path::absolute(output.value_or("dist")),
                 .checks_requirements = !arguments.has("skip-dependency-check"),
                 .is_output_named = output.has_value()},
        .settings = arguments.settings};
    if (path::basename(request.source) == "setup.py" && os::is_file(request.source)) {
        request.source = path::normalize(path::dirname(request.source));
    }
    const bool is_folder = os::is_directory(request.source);
    if (is_folder) {
        sources::require_project(request.source, request.source, ErrorKind::usage);
    } else if (!os::is_file(request.source) && !sources::is_pinned_requirement(request.source)) {
        throw Error(ErrorKind::usage,
                    "cannot find the folder or sdist " + text::quoted(request.source))
            .with_hint(
                text::is_among(request.source, {"landlock", "namespaces"})
                    ? "write it as --sandbox=" + request.source
                    : "to build a package from the index, give its version too: NAME==VERSION");
    }
    for (const std::string name : {"verbose", "quiet"}) {
        if (arguments.has(name)) {
            request.goal.config_settings.push_back(name + "=1");
        }
    }
    const bool has_chosen = arguments.has("sdist") || arguments.has("wheel");
    if (has_chosen ? arguments.has("sdist") : is_folder) {
        request.goal.words.emplace_back("sdist");
    }
    if (!has_chosen || arguments.has("wheel")) {
        request.goal.words.emplace_back("wheel");
    }
    return request;
}

int run_build(const Arguments& arguments) {
    driver::BuildRequest request = read_build_request(arguments);
    // The other config settings are read with the hook, but by then the build has started.
    request.settings = with_sandbox_settled(request.settings, request.goal.config_settings);
    request.python = interpreters::find_target(request.settings);
    static_cast<void>(interpreters::find_engine(request.python));
    std::optional<store::KeptFolders> kept;
    if (!os::exists(request.source)) {
        const auto sdist =
            sources::fetch_sdist(driver::installer_for(request.python, request.settings),
                                 kept.emplace(request.settings), request.source);
        if (!sdist) {
            throw Error(ErrorKind::file, text::quoted(request.source) + " has no sdist");
        }
        request.source = *sdist;
    }
    const driver::BuildResult result = driver::build(std::move(request));
    repair::say_closing(result.closing);
    const os::Ending& ending = result.ending;
    return ending.status > 0 && ending.stop_signal != 0 ? 128 + ending.stop_signal
                                                        : ending.shell_status();
}

const bool build_is_known = register_subcommand([]() -> Subcommand {
    return {
        .name = "build",
        .operands = "[PATH|NAME==VERSION]",
        .summary = "Build a folder, an sdist or a package from the index, in a private copy",
        .options = {{"sdist", "", "Build an sdist (default: both, from a folder)", 's'},
                    {"wheel", "", "Build a wheel (default: only that, from an sdist)", 'w'},
                    {"out-dir", "DIR", "Put the archives in DIR (default: dist)", 'o', "outdir"},
                    {"no-isolation", "",
                     "Use the packages that are installed (default, except in pyext -m build)", 'n',
                     "no-build-isolation"},
                    {"verbose", "", "Show each command", 'v'},
                    {"quiet", "", "Show only warnings and errors", 'q'},
                    {"skip-dependency-check", "",
                     "Build even if a build requirement is not installed", 'x'},
                    {"config-setting", "KEY=VALUE", "Pass a setting to the backend", 'C'}},
        .run = run_build};
});

}  // namespace
}  // namespace pyext::cli
