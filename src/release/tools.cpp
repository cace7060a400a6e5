#include "release/tools.hpp"

#include <fcntl.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::release {

os::Finished run_program(os::Launch launch) {
    const os::TemporaryDirectory scratch;
    const std::string log = path::join(scratch.path(), "log");
    const auto errors = os::Descriptor::open(log, O_WRONLY | O_CREAT);
    const auto nothing = os::Descriptor::open("/dev/null", O_RDONLY);
    launch.input = nothing.get();
    launch.errors = errors.get();
    os::Finished finished = os::capture_output(std::move(launch));
    finished.output += os::read_regular_file(log);
    return finished;
}

std::string run_or_throw(const std::string& action, os::Launch launch) {
    os::Finished finished = run_program(std::move(launch));
    if (finished.status != 0) {
        throw sources::tool_failure(action + ":", finished);
    }
    return std::move(finished.output);
}

std::string release_script(std::string_view name) {
    return path::join(interpreters::find_package(), "_release", name);
}

std::string site_packages_of(const std::string& venv, const std::string& version) {
    return path::join(venv, "lib", "python" + version, "site-packages");
}

KeptEnvironment::KeptEnvironment(const interpreters::TargetPython& python,
                                 const settings::Settings& settings, const std::string& project,
                                 const Strings& requirements)
    : request_{.source = project, .goal = {}, .python = python, .settings = settings},
      environments_(request_),
      environment_(environments_.for_requirements(requirements)) {}

std::string KeptEnvironment::folder() const { return path::dirname(path::dirname(python())); }

std::string KeptEnvironment::site_packages() const {
    return site_packages_of(folder(), environment_.python.version);
}

os::Environment KeptEnvironment::variables() const {
    os::Environment variables = os::overlay(os::current_environment(), environment_.variables);
    variables["PATH"] += ":" + os::get_variable("PATH").value_or(os::default_search_path);
    for (const char* const name : {"PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE"}) {
        variables.erase(name);
    }
    return variables;
}

os::Launch KeptEnvironment::module(const std::string& name, const Strings& arguments) const {
    Strings argv = {python(), "-I", "-m", name};
    extend(argv, arguments);
    return {.argv = argv, .environment = variables()};
}

}  // namespace pyext::release
