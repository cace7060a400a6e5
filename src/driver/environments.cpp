#include "driver/environments.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "driver/run/run.hpp"
#include "os/files.hpp"
#include "os/frontend_folders.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "repair/requirements.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/request.hpp"
#include "sandbox/results.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::driver {
namespace {

/// The source of an old numpy or Cython rarely builds on a new Python, and takes long to find out.
/// So such a requirement must come as a wheel, or else loses its bounds.
Strings relaxed_where_needed(const std::string& python, const sources::Installer& installer,
                             Strings requirements, std::set<std::string>& announced) {
    for (std::string& requirement : requirements) {
        const std::string name = repair::capped_provider(requirement);
        const auto is_same = [&](const std::string& other) {
            return standards::canonical_name(standards::Requirement::parse(other).name) == name;
        };
        Strings together;
        std::ranges::copy_if(requirements, std::back_inserter(together), is_same);
        const Strings options = {"--dry-run", "--no-deps", "--only-binary", name};
        if (!name.empty() && installer.install(python, options, together).status != 0 &&
            installer.install(python, options, {name}).status == 0) {
            if (announced.insert(requirement).second) {
                log::write(log::Level::warning,
                           "pyext: " + repair::Applied{repair::Id::pin, requirement}.message());
            }
            requirement = name;
        }
    }
    return requirements;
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

}  // namespace

sources::Installer installer_for(const interpreters::TargetPython& python,
                                 const settings::Settings& settings, const std::string& source) {
    return {python, {python, settings, source}, std::bind_front(run_tool, settings)};
}

void Environments::fill(const std::string& folder, const sources::Installer& installer,
                        const Strings& requirements) {
    const std::string& base = request_.python.executable;
    if (os::capture_output({{base, "-I", "-m", "venv", "--without-pip", folder}}).status != 0) {
        throw Error(ErrorKind::exec, "cannot make a venv of " + text::quoted(base));
    }
    os::write_file(path::join(folder, sandbox::build_environment_mark),
                   text::join(requirements, "\n"));
    if (requirements.empty()) {
        return;
    }
    const std::string python = path::join(folder, "bin/python");
    install_into(python, installer,
                 may_repair(request_.settings, request_.source)
                     ? relaxed_where_needed(python, installer, requirements, relaxed_)
                     : requirements);
    if (request_.settings.sandbox) {
        compile_bytecode(request_, folder);
    }
}

Environment Environments::for_requirements(const Strings& requirements) {
    const settings::Settings& settings = request_.settings;
    const interpreters::TargetPython& target = request_.python;
    if (!settings.isolated) {
        return {target};
    }
    const Strings wanted = settings.sandbox ? checked_requirements(requirements) : requirements;
    const sources::Installer installer = installer_for(target, settings, request_.source);
    // A confined build may have put anything into a requirement's wheel, so no other shares that.
    Strings key = {path::real(target.executable), target.version,
                   installer.settings().digest(wanted), settings.sandbox ? "confined" : "",
                   may_repair(settings, request_.source) ? "repaired" : ""};
    extend(key, wanted);
    const EnvironmentChange& change = request_.environment_change;
    if (change.apply) {
        key.push_back(change.key);
    }
    const std::string folder =
        (kept_ ? *kept_ : kept_.emplace(settings))
            .lend(store::Bucket::environments, key, [&](const std::string& place) {
                fill(place, installer, wanted);
                if (change.apply) {
                    change.apply(place);
                }
            });
    // It is not identified again: a requirement could have replaced the executable.
    return {{path::join(folder, "bin/python"), target.version},
            {{"PATH", path::join(folder, "bin")}, {"PYTHONPATH", ""}, {"VIRTUAL_ENV", folder}}};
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

}  // namespace pyext::driver
