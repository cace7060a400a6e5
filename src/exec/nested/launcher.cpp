#include "exec/nested/launcher.hpp"

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::exec {

Strings launcher_command(const std::string& package_folder) {
    // Beside the package of a build tree or a CMake install, or of an environment.
    for (const std::string& candidate :
         {os::own_executable(), path::join(package_folder, "../../bin/pyext"),
          path::join(package_folder, "../../../../bin/pyext")}) {
        if (path::basename(candidate) == "pyext" && os::is_executable_file(candidate)) {
            return {path::real(candidate), "launch"};
        }
    }
    return {};
}

}  // namespace pyext::exec
