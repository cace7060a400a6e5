#include "sources/markers.hpp"

#include <memory>

#include "os/error.hpp"
#include "os/process.hpp"

namespace pyext::sources {
namespace {

constexpr const char* probe = R"python(
import os, sys
system, version = os.uname(), sys.version.split()[0]
print(f"""implementation_name {sys.implementation.name}
implementation_version {version}
os_name {os.name}
platform_machine {system.machine}
platform_python_implementation CPython
platform_release {system.release}
platform_system {system.sysname}
platform_version {system.version}
python_full_version {version}
python_version {sys.version_info[0]}.{sys.version_info[1]}
sys_platform {sys.platform}""")
)python";

}  // namespace

MarkerTest marker_test_for(const interpreters::TargetPython& python) {
    return [python, variables = std::make_shared<standards::MarkerEnvironment>()](
               const standards::Marker& marker) {
        if (variables->empty()) {
            for (const std::string& line : text::splitlines(
                     os::capture_output({{python.executable, "-ISc", probe}}).output)) {
                const auto [name, value, found] = text::partition(line, " ");
                variables->emplace(name, value);
            }
        }
        return marker.evaluate(*variables);
    };
}

}  // namespace pyext::sources
