#include "audit/targets/conditions.hpp"

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/policy/variables.hpp"
#include "store/digest.hpp"

namespace pyext::audit {
namespace {

/// Installing or removing a package changes the folder that has it.
Strings package_folders(const interpreters::TargetPython& python,
                        const os::Environment& variables) {
    Strings folders = text::split(os::value_in(variables, "PYTHONPATH"), ":");
    for (const std::string& prefix : {path::dirname(path::dirname(python.executable)),
                                      path::dirname(path::dirname(path::real(python.executable))),
                                      std::string("/usr/local"), sandbox::python_user_base()}) {
        for (const std::string& library :
             {"lib/python" + python.version, "lib64/python" + python.version,
              std::string("lib/python3")}) {
            extend(folders, {path::join(prefix, library, "site-packages"),
                             path::join(prefix, library, "dist-packages")});
        }
    }
    return folders;
}

}  // namespace

std::optional<std::string> audit_conditions(const interpreters::TargetPython& python,
                                            const settings::Settings& settings) {
    if (settings.no_cache || settings.allow_network || !interpreters::has_engine(python) ||
        !settings.allow_read.empty() || !settings.allow_write.empty()) {
        return std::nullopt;
    }
    os::Environment variables =
        os::overlay(sandbox::inherited_variables(os::current_environment(), settings.allow_env),
                    settings.variables());
    for (const char* const name : {"PYEXT_JOBS", "TERM", "NO_COLOR"}) {
        variables.erase(name);
    }
    Strings fields = os::environment_entries(variables);
    Strings places = {os::own_executable(),
                      interpreters::find_engine(python),
                      python.executable,
                      "/usr/include",
                      "/usr/local/include",
                      "/usr/lib",
                      path::join("/usr/lib", PYEXT_MULTIARCH),
                      "/usr/lib64",
                      "/usr/local/lib"};
    extend(places, text::split(os::value_in(variables, "PATH"), ":"));
    if (!settings.isolated) {
        extend(places, package_folders(python, variables));
    }
    for (const std::string& place : places) {
        const os::FileStatus status =
            path::is_absolute(place) ? os::status(place) : os::FileStatus();
        extend(fields, {place, std::to_string(status.inode), std::to_string(status.modified_ns)});
    }
    return store::digest_of_fields(fields);
}

}  // namespace pyext::audit
