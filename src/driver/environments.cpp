#include "driver/environments.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "driver/run/run.hpp"
#include "os/files.hpp"
#include "os/frontend_folders.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "repair/pins.hpp"
#include "repair/requirements.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/request.hpp"
#include "sandbox/results.hpp"
#include "standards/requirement.hpp"
#include "store/digest.hpp"

namespace pyext::driver {
namespace {

/// Installs each pinned build tool that has no wheel, on its own. If its source does not build
/// either and a later release has a wheel, it is the pin that is at fault.
void try_pins(const std::string& python, const sources::Installer& installer,
              const Strings& requirements) {
    for (const std::string& requirement : requirements) {
        const std::string name = repair::capped_provider(requirement);
        Strings together;
        std::ranges::copy_if(requirements, std::back_inserter(together), [&](const auto& other) {
            return sources::package_named_by(other) == name;
        });
        const Strings as_wheel = {"--dry-run", "--no-deps", "--only-binary", name};
        if (name.empty() || installer.install(python, as_wheel, together).status == 0 ||
            installer.install(python, as_wheel, {name}).status != 0) {
            continue;
        }
        log::info("pyext: " + text::printable(requirement) + " has no wheel; trying its source");
        if (const os::Finished built = installer.install(python, {"--no-deps"}, together);
            built.status != 0) {
            const Error failure = sources::tool_failure("cannot install " + name + ":", built);
            if (failure.kind() == ErrorKind::interrupted) {
                throw Error(failure);
            }
            throw UnusablePin(failure, requirement);
        }
    }
}

void make_venv(const std::string& base, const std::string& folder) {
    if (os::capture_output({{base, "-I", "-m", "venv", "--without-pip", folder}}).status != 0) {
        throw Error(ErrorKind::exec, "cannot make a venv of " + text::quoted(base));
    }
}

void install_into(const std::string& python, const sources::Installer& installer,
                  const Strings& requirements) {
    log::info("pyext: installing " + text::printable(text::join(requirements, ", ")) + " from " +
              installer.indexes().description());
    // pip would pass over an index that fails, and take a package of that name from the next.
    const bool has_several = std::ranges::count_if(installer.indexes().simple, [](const auto& url) {
                                 return url.starts_with("http");
                             }) > 1;
    if (has_several) {
        installer.check_indexes(requirements);
    }
    const os::Finished finished = installer.install(python, {}, requirements);
    if (finished.status != 0) {
        if (finished.status != 130 && !has_several) {
            installer.check_indexes(requirements);
        }
        throw sources::tool_failure("cannot install the build requirements:", finished);
    }
}

/// A confined build cannot write .pyc files, and would compile Cython's modules anew each time.
/// This parses what the project has chosen, so it is confined too. A file that fails stays as it
/// is.
void compile_bytecode(const BuildRequest& build, const std::string& folder) {
    const interpreters::TargetPython& target = build.python;
    settings::Settings own;
    own.sandbox = build.settings.sandbox;
    sandbox::Request request = sandbox::request_from_settings(
        own, path::join(folder, sandbox::build_environment_mark), target.executable, build.package);
    request.allow_write = {path::join(folder, "lib")};
    request.has_own_cache = false;
    const sandbox::Sandbox box(std::move(request));
    const Strings argv = {target.executable,
                          "-IS",
                          "-m",
                          "compileall",
                          "-qq",
                          "-x",
                          "site-packages/.*/(tests?|Tests)/",
                          path::join(folder, "lib")};
    static_cast<void>(
        box.run({argv, box.workspace().home()}, {.on_output = [](std::string_view) {}}));
}

os::Finished run_tool(const settings::Settings& given, const Strings& argv) {
    settings::Settings settings = given;
    settings.isolated = false;
    const os::TemporaryDirectory scratch;
    const std::string log = path::join(scratch.path(), "log");
    const RunResult result = run_with_takeover(settings, argv, [&] {
        const auto file = os::Descriptor::open(log, O_WRONLY | O_CREAT);
        ::dup2(file.get(), STDOUT_FILENO);
        ::dup2(file.get(), STDERR_FILENO);
        // uv reads its settings in the current folder, which may be the project's.
        if (given.sandbox && ::chdir(scratch.path().c_str()) != 0) {
            throw Error::system("cannot enter", scratch.path());
        }
    });
    if (result.ending.stop_signal != 0) {
        throw Error(ErrorKind::interrupted, "interrupted");
    }
    return {result.ending.shell_status(), os::read_regular_file(log)};
}

/// For a fork, which takes the front end's place.
void install_like(const FrontEnd& front_end, const BuildRequest& request, const std::string& folder,
                  const Strings& options, const Strings& requirements) {
    if (::chdir(front_end.directory.c_str()) != 0) {
        throw Error::system("cannot enter", front_end.directory);
    }
    // These lead into the build environment, and hide the user's pip.
    os::set_variable("PYTHONPATH", "");
    os::set_variable("PYTHONNOUSERSITE", "");
    os::set_variable("PATH", path::dirname(front_end.executable) + ":" +
                                 os::get_variable("PATH").value_or(os::default_search_path));
    settings::Settings settings = request.settings;
    settings.installer = front_end.installer;
    const sources::Installer installer(
        request.python, {request.python, settings, ""}, [&](const Strings& argv) {
            const auto log = os::Descriptor::open(path::join(folder, "log"), O_WRONLY | O_CREAT);
            os::Finished finished = os::capture_output({.argv = argv, .errors = log.get()});
            finished.output += os::read_regular_file(path::join(folder, "log"));
            return finished;
        });
    make_venv(request.python.executable, folder);
    Strings all = front_end.options;
    extend(all, options);
    const os::Finished finished =
        installer.install(path::join(folder, "bin/python"), all, requirements);
    if (finished.status != 0) {
        throw sources::tool_failure("cannot install what the repair needs:", finished);
    }
}

/// An environment inside the front end's, with which it goes. Its folder `tools` has its programs
/// but for Python, and shows that it is complete.
std::string added_environment(const FrontEnd& front_end, const BuildRequest& request,
                              const Strings& options, const Strings& requirements) {
    if (requirements.empty()) {
        return "";
    }
    std::string folder = path::join(
        front_end_folder(request),
        "pyext-packages-" +
            store::digest_of_fields({text::join(options, " "), text::join(requirements, "\n")}));
    const std::string tools = path::join(folder, "tools");
    if (os::is_directory(tools)) {
        return folder;
    }
    const std::string names = text::printable(text::join(requirements, ", "));
    log::info("pyext: installing " + names + " with " + front_end.installer);
    if (!os::succeeds_in_fork(
            [&] { install_like(front_end, request, folder, options, requirements); })) {
        throw Error(ErrorKind::exec, "a repair needs " + names + ", which cannot be installed");
    }
    os::make_directories(tools);
    for (const os::DirectoryEntry& entry : os::list_directory(path::join(folder, "bin"))) {
        const std::string link = path::join(tools, entry.name);
        if (!entry.is_symlink && ::symlink(("../bin/" + entry.name).c_str(), link.c_str()) != 0) {
            throw Error::system("cannot make", link);
        }
    }
    return folder;
}

}  // namespace

sources::Installer installer_for(const interpreters::TargetPython& python,
                                 const settings::Settings& settings, const std::string& source) {
    return {python, {python, settings, source}, std::bind_front(run_tool, settings)};
}

Environments::Environments(const BuildRequest& request) : request_(request) {
    const settings::Settings& settings = request.settings;
    // Only `pyext run` has the user's leave to use the network.
    if (request.is_for_front_end && !settings.isolated && !settings.sandbox && outer_run() &&
        may_repair(settings, request.source) && !front_end_folder(request).empty()) {
        front_end_ = FrontEnd::of(os::parent_process());
    }
}

void Environments::fill(const std::string& folder, const sources::Installer& installer,
                        const Strings& requirements, Pins pins) {
    make_venv(request_.python.executable, folder);
    os::write_file(path::join(folder, sandbox::build_environment_mark),
                   text::join(requirements, "\n"));
    if (requirements.empty()) {
        return;
    }
    const std::string python = path::join(folder, "bin/python");
    if (pins == Pins::tried) {
        try_pins(python, installer, requirements);
    }
    install_into(python, installer, requirements);
    if (request_.settings.sandbox) {
        compile_bytecode(request_, folder);
    }
}

Environment Environments::isolated(const Strings& requirements, Pins pins) {
    const settings::Settings& settings = request_.settings;
    const interpreters::TargetPython& target = request_.python;
    const Strings wanted = settings.sandbox ? checked_requirements(requirements) : requirements;
    const sources::Installer installer = installer_for(target, settings, request_.source);
    // A confined build may have put anything into a requirement's wheel, so no other shares that.
    Strings key = {path::real(target.executable), target.version,
                   installer.settings().digest(wanted), settings.sandbox ? "confined" : "",
                   may_repair(settings, request_.source) ? "repaired, as pinned" : ""};
    extend(key, wanted);
    const EnvironmentChange& change = request_.environment_change;
    if (change.apply) {
        key.push_back(change.key);
    }
    const std::string folder =
        (kept_ ? *kept_ : kept_.emplace(settings))
            .lend(store::Bucket::environments, key, [&](const std::string& place) {
                fill(place, installer, wanted, pins);
                if (change.apply) {
                    change.apply(place);
                }
            });
    // It is not identified again: a requirement could have replaced the executable.
    return {{path::join(folder, "bin/python"), target.version},
            {{"PATH", path::join(folder, "bin")}, {"PYTHONPATH", ""}, {"VIRTUAL_ENV", folder}}};
}

Environment Environments::for_requirements(const Strings& requirements) {
    return request_.settings.isolated ? isolated(requirements, Pins::trusted)
                                      : Environment{request_.python};
}

Environment Environments::for_plan(const Plan& plan) {
    if (request_.settings.isolated) {
        return isolated(
            repair::without_dropped_pins(plan.requirements, plan.repairs),
            may_repair(request_.settings, request_.source) ? Pins::tried : Pins::trusted);
    }
    if (!front_end_) {
        return {request_.python};
    }
    Strings pins;
    Strings missing;
    for (const repair::Applied& repair : plan.repairs) {
        if (repair.id == repair::Id::pin) {
            pins.push_back(repair.subject);
        } else if (repair.id == repair::Id::requirement &&
                   !text::is_among(repair.subject, plan.answered)) {
            missing.push_back(repair.subject);
        }
    }
    // What these depend on must not displace a pin that works.
    const Strings replaced = repair::without_dropped_pins(pins, plan.repairs);
    return {.python = request_.python,
            .packages_before = added_environment(*front_end_, request_, {"--no-deps"}, replaced),
            .packages_after = added_environment(*front_end_, request_, {}, missing)};
}

Strings checked_requirements(const Strings& lines) {
    Strings requirements;
    for (const std::string& line : lines) {
        const auto requirement = standards::Requirement::parse(line);
        // pip takes such a name for a file in the current folder.
        const bool is_like_a_file = text::is_among(text::lower(path::extension(requirement.name)),
                                                   {".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2",
                                                    ".tbz", ".xz", ".txz", ".tlz", ".lz", ".lzma"});
        if (!requirement.url.empty() || is_like_a_file) {
            sandbox::refuse_export("the build requirement " + text::quoted(line) +
                                   " names a URL or a file");
        }
        requirements.push_back(requirement.str());
    }
    return requirements;
}

std::vector<std::pair<std::string, std::string>> front_end_environments() {
    std::vector<std::pair<std::string, std::string>> found;
    for (const char* const name : {"PATH", "PYTHONPATH"}) {
        for (const std::string& entry : text::split(os::get_variable(name).value_or(""), ":")) {
            if (const auto folder = os::frontend_folder_of(entry)) {
                found.emplace_back(entry, *folder);
            }
        }
    }
    return found;
}

std::string front_end_folder(const BuildRequest& request) {
    std::string folder = os::frontend_folder_of(request.python.executable).value_or("");
    for (const auto& [entry, environment] : front_end_environments()) {
        folder = folder.empty() ? environment : folder;
    }
    // A confined project can write nowhere, but may ship any file.
    const bool is_apart = !folder.empty() && !path::is_within(request.source, path::real(folder)) &&
                          !path::is_within(path::real(folder), request.source);
    return is_apart ? folder : "";
}

}  // namespace pyext::driver
