#include "cli/subcommand.hpp"
#include "driver/confined.hpp"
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
    driver::BuildRequest request{
        .source = arguments.operands.empty() ? "." : arguments.operands.front(),
        .output = arguments.value("out-dir"),
        .config_settings = arguments.values("config-setting")};
    if (path::basename(request.source) == "setup.py" && os::is_file(request.source)) {
        request.source = path::normalize(path::dirname(request.source));
    }
    const bool is_folder = os::is_directory(request.source);
    if (is_folder) {
        sources::require_project(request.source, request.source, ErrorKind::usage);
    } else if (!os::is_file(request.source) && !sources::is_pinned_requirement(request.source)) {
        throw Error(ErrorKind::usage,
                    "cannot find the folder or sdist " + text::quoted(request.source))
            .with_hint("to build a package from the index, give its version too: NAME==VERSION");
    }
    const bool has_chosen = arguments.has("sdist") || arguments.has("wheel");
    if (has_chosen ? arguments.has("sdist") : is_folder) {
        request.kinds.emplace_back("sdist");
    }
    if (!has_chosen || arguments.has("wheel")) {
        request.kinds.emplace_back("wheel");
    }
    return request;
}

driver::IsolatedOutcome try_unconfined(const driver::IsolatedTry& attempt,
                                       settings::Settings settings,
                                       const driver::BuildRequest& request) {
    const os::TemporaryDirectory folder;
    os::Environment variables = attempt.prepare(folder.path());
    variables["PATH"] = path::dirname(attempt.python.executable) + ":" +
                        os::get_variable("PATH").value_or(os::default_search_path);
    settings.python = attempt.python.executable;
    settings.isolated = false;
    const int status =
        driver::build_in_private_folder(attempt.python, settings, request, variables);
    return {status, text::splitlines(os::read_file(path::join(folder.path(), "requirements")))};
}

int run_build(const Arguments& arguments) {
    driver::BuildRequest request = read_build_request(arguments);
    const settings::Settings& settings = arguments.settings;
    const interpreters::TargetPython target = interpreters::find_target(settings);
    static_cast<void>(interpreters::find_engine(target));
    std::optional<store::KeptFolders> kept;
    if (!os::exists(request.source)) {
        const auto sdist = sources::fetch_sdist(driver::installer_for(target, settings),
                                                kept.emplace(settings), request.source);
        if (!sdist) {
            throw Error(ErrorKind::file, text::quoted(request.source) + " has no sdist");
        }
        request.source = *sdist;
    }
    const bool is_confined = settings.sandbox;
    if (!settings.isolated) {
        return is_confined ? driver::build_confined(target, settings, request).status
                           : driver::build_in_private_folder(target, settings, request);
    }
    return driver::build_isolated(
        target, settings, request.source, [&](const driver::IsolatedTry& attempt) {
            return is_confined ? driver::build_confined(attempt.python, settings, request, &attempt)
                               : try_unconfined(attempt, settings, request);
        });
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
                     "Use the packages that are installed (default, except in pyext -m build)",
                     'n'},
                    {"skip-dependency-check", "",
                     "Has no effect: pyext still checks the build requirements", 'x'},
                    {"config-setting", "KEY=VALUE", "Pass a setting to the backend", 'C'}},
        .run = run_build};
});

}  // namespace
}  // namespace pyext::cli
