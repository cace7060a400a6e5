#include "audit/targets/conditions.hpp"

#include "interpreters/pythons.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "sandbox/policy/variables.hpp"
#include "store/digest.hpp"

namespace pyext::audit {
namespace {}  // namespace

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
        // Installing or removing a package changes the folder that has it.
        extend(places, interpreters::package_folders(python));
    }
    for (const std::string& place : places) {
        const os::FileStatus status =
            path::is_absolute(place) ? os::status(place) : os::FileStatus();
        extend(fields, {place, std::to_string(status.inode), std::to_string(status.modified_ns)});
    }
    return store::digest_of_fields(fields);
}

}  // namespace pyext::audit
