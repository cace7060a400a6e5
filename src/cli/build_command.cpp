#include "archive/unpack.hpp"
#include "cli/confined.hpp"
#include "cli/hosting.hpp"
#include "cli/project_source.hpp"
#include "cli/subcommand.hpp"
#include "commands/copy/source_copy.hpp"
#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::cli {
namespace {

struct BuildRequest {
    std::string source;  ///< As it was given.
    std::string output;  ///< Absolute.
    Strings kinds;       ///< "sdist" and "wheel".
};

BuildRequest read_build_request(const Arguments& arguments) {
    if (arguments.operands.size() > 1) {
        throw Error(ErrorKind::usage, "pyext build takes one folder or sdist");
    }
    BuildRequest request{.source = arguments.operands.empty() ? "." : arguments.operands.front(),
                         .output = path::absolute(arguments.value("out-dir").value_or("dist"))};
    if (path::basename(request.source) == "setup.py" && os::is_file(request.source)) {
        request.source = path::normalize(path::dirname(request.source));
    }
    const bool is_folder = os::is_directory(request.source);
    if (is_folder) {
        require_project(request.source, request.source, ErrorKind::usage);
    } else if (!os::is_file(request.source)) {
        throw Error(ErrorKind::usage,
                    "cannot find the folder or sdist " + text::quoted(request.source));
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

/// Puts the project in `work`, under its own name, which some scripts read.
int stage_project(const Steps& steps, const settings::Settings& settings, const std::string& source,
                  const std::string& work, std::string& staged) {
    if (!os::is_directory(source)) {
        const int status = unpack_project(steps, source, work);
        staged = archive::project_folder_in(work);
        return status;
    }
    const std::string project = path::real(source);
    const std::string root = commands::tree_to_copy(project, settings.value("project-root"));
    const commands::Mirror mirror{.root = root, .top = work};
    staged = mirror.of(project);
    if (settings.value("project-root")) {
        os::set_variable("PYEXT_COPY_FOLDER", path::dirname(mirror.of(root)));
    }
    return steps.run([&] {
        commands::copy_for_clean_build(mirror);
        return 0;
    });
}

int build_in_private_folder(const TargetPython& target, settings::Settings settings,
                            const BuildRequest& request) {
    if (!settings.value("portable-paths")) {
        settings.set("portable-paths", "1");
    }
    const std::string shown_output = path::is_within(request.output, path::current_directory())
                                         ? path::relative(request.output)
                                         : request.output;
    const Steps steps;
    const os::TemporaryDirectory work(commands::place_for_copies());
    std::string staged;
    int status = stage_project(steps, settings, request.source, work.path(), staged);
    // Each archive gets a fresh interpreter, as with any PEP 517 frontend.
    for (auto kind = request.kinds.begin(); status == 0 && kind != request.kinds.end(); ++kind) {
        status = steps.run([&] {
            return run_module(target, settings, staged, "pyext._frontend",
                              {*kind, request.output, shown_output});
        });
    }
    return status;
}

int run_build(const Arguments& arguments) {
    const BuildRequest request = read_build_request(arguments);
    const settings::Settings& settings = arguments.settings;
    const TargetPython target = find_target(settings);
    if (settings.enabled("sandbox")) {
        return build_confined(target, settings, request.source, request.kinds,
                              arguments.value("out-dir"));
    }
    return build_in_private_folder(target, settings, request);
}

const bool build_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "build",
            .operands = "[PATH]",
            .summary = "Build a folder or an sdist in a private copy",
            .options = {{"sdist", "", "Build an sdist (default: both, from a folder)", 's'},
                        {"wheel", "", "Build a wheel (default: only that, from an sdist)", 'w'},
                        {"out-dir", "DIR", "Put the archives in DIR (default: dist)", 'o'}},
            .run = run_build};
});

}  // namespace
}  // namespace pyext::cli
