#include "driver/stand_in.hpp"

#include <fmt/core.h>

#include "archive/wheel_writer.hpp"
#include "commands/wheel/dist_info.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/url.hpp"
#include "standards/version.hpp"

namespace pyext::driver {
namespace {

// The .pth file serves scripts that import distutils or pkg_resources first. The package is reached
// only if that has not worked, and then tries again, this time with the reason for a failure.
constexpr const char* stand_in_pth = "import _pyext_stand_in; _pyext_stand_in.activate()\n";
constexpr const char* stand_in_package =
    R"py("""Not setuptools: this leads to pyext, which takes its place."""

import importlib

import _pyext_stand_in

_pyext_stand_in.activate(required=True)
importlib.import_module("setuptools")
)py";

std::string stand_in_metadata(const std::string& version) {
    return fmt::format(
        "Metadata-Version: 2.1\nName: setuptools\nVersion: {}\n"
        "Summary: A stand-in that builds with pyext {}; for build environments only\n"
        "Provides-Extra: core\n",
        version, PYEXT_VERSION);
}

}  // namespace

std::vector<archive::ZipMember> stand_in_members(const std::string& package,
                                                 const std::string& version) {
    const std::string dist_info = "setuptools-" + version + ".dist-info";
    const std::string description = commands::wheel_description(
        "pyext (" PYEXT_VERSION ")", "true", std::nullopt, {"py3", "none", "any"});
    return {{.name = "_pyext_stand_in/__init__.py", .file = path::join(package, "_stand_in.py")},
            {.name = "_pyext_stand_in/location", .bytes = package},
            {.name = "pyext-stand-in.pth", .bytes = stand_in_pth},
            {.name = "setuptools/__init__.py", .bytes = stand_in_package},
            {.name = dist_info + "/METADATA", .bytes = stand_in_metadata(version)},
            {.name = dist_info + "/WHEEL", .bytes = description}};
}

StandIn write_stand_in(const std::string& folder, const std::string& package,
                       const std::string& version) {
    const auto parsed = standards::Version::try_parse(version);
    if (!parsed) {
        throw Error(ErrorKind::usage, text::quoted(version) + " is not a version");
    }
    const std::string stem = "setuptools-" + parsed->str();
    const StandIn made{path::absolute(path::join(folder, stem + "-py3-none-any.whl")),
                       path::absolute(path::join(folder, "constraints.txt"))};
    os::make_directories(folder);
    archive::write_wheel(made.wheel, stand_in_members(package, parsed->str()));
    os::publish_file(made.constraints, "setuptools @ " + Url::of_file(made.wheel).str() + "\n");
    return made;
}

}  // namespace pyext::driver
