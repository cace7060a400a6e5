#include "audit/rules/deprecations.hpp"

#include <algorithm>
#include <array>

#include "os/text.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view deprecated = "legacy/deprecated";
constexpr std::string_view discouraged = "legacy/discouraged";
constexpr std::string_view only_from_setuptools =
    "left Python in 3.12, and comes only from setuptools 60.0 or later";
constexpr std::string_view in_setuptools_84 = "is deprecated in setuptools 84.0";
constexpr std::string_view left_python_312 = "left Python in 3.12";
constexpr std::string_view gone_with_test = "has had no effect since setuptools 72.0";
constexpr std::string_view use_pip =
    "install with pip, and do build steps in build_py or build_ext";

// clang-format off
constexpr auto deprecation_rows = std::to_array<Deprecation>({
    {"distutils.version", deprecated, "is deprecated since setuptools 59.6", "use packaging.version"},
    {"distutils.dep_util", deprecated, "is deprecated since setuptools 69.0", "import setuptools.modified"},
    {"distutils.spawn.find_executable", deprecated, "is deprecated since setuptools 70.2", "use shutil.which"},
    {"distutils.core", deprecated, only_from_setuptools, "import setup and Extension from setuptools"},
    {"distutils.command", deprecated, only_from_setuptools, "import the command from setuptools.command"},
    {"distutils.errors", deprecated, only_from_setuptools, "import setuptools.errors"},
    {"distutils.log", deprecated, only_from_setuptools, "use logging"},
    {"distutils.sysconfig", deprecated, only_from_setuptools, "use sysconfig"},
    {"distutils", deprecated, only_from_setuptools, "keep setuptools among the build requirements, or use its own modules"},
    {"numpy.distutils", deprecated, "needs setuptools below 74.0 and Python below 3.12", "use setuptools or meson-python"},
    {"setuptools.installer", deprecated, "is deprecated since setuptools 58.3", "list what is needed under [build-system] in pyproject.toml"},
    {"setuptools.config.read_configuration", deprecated, in_setuptools_84, "import it from setuptools.config.setupcfg"},
    {"setuptools.config.parse_configuration", deprecated, in_setuptools_84, "import it from setuptools.config.setupcfg"},
    {"setuptools.dist.sequence", deprecated, in_setuptools_84, "write `(tuple, list)`"},
    {"setuptools.command.install._install", deprecated, in_setuptools_84, "use setuptools.command.install.install"},
    {"setuptools.command.bdist_rpm", deprecated, in_setuptools_84, "build a wheel, and package that"},
    {"wheel.bdist_wheel", deprecated, "moved into setuptools 70.1", "import setuptools.command.bdist_wheel"},
    {"imp", deprecated, left_python_312, "use importlib"},
    {"configparser.SafeConfigParser", deprecated, left_python_312, "use ConfigParser"},
    {"lib2to3", deprecated, "left Python in 3.13", "convert the sources once and keep them"},
    {"pipes", deprecated, "left Python in 3.13", "use shlex.quote"},
    {"setuptools.command.install", discouraged, "serves `setup.py install`, deprecated since setuptools 58.3", use_pip},
    {"setuptools.command.develop", discouraged, "only calls pip since setuptools 80.0", use_pip},
    {"setuptools.command.bdist_egg", discouraged, "makes eggs, which setuptools 80.0 stopped installing", "build a wheel"},
    {"namespace_packages=", deprecated, "is deprecated since setuptools 62.3", "use implicit namespaces (PEP 420)"},
    {"dependency_links=", deprecated, "is ignored by pip since 19.0, and deprecated in setuptools 62.4", "write `NAME @ URL` in the requirement"},
    {"test_loader=", deprecated, gone_with_test, "leave it out"},
    {"test_runner=", deprecated, gone_with_test, "leave it out"},
    {"license_file=", deprecated, "is deprecated since setuptools 56.0", "use license_files"},
    {"bdist_wheel.universal=", deprecated, in_setuptools_84, "leave it out, unless the wheel is for Python 2 too"},
    {"a licence classifier=", deprecated, in_setuptools_84, "give an SPDX expression as the licence"},
    {"a build_py that is not setuptools'=", deprecated, in_setuptools_84, "subclass setuptools.command.build_py"},
    {"setup_requires=", discouraged, "is discouraged since setuptools 58.3", "list them under [build-system] in pyproject.toml"},
    {"project.license=", deprecated, "as a table is deprecated since setuptools 77.0", "write an SPDX expression, and use project.license-files"},
    {"tool.setuptools.license-files=", deprecated, "is deprecated since setuptools 77.0", "use project.license-files"},
});
// clang-format on

struct WarningRow {
    std::string_view words;
    std::string_view name;
};
constexpr auto warning_rows = std::to_array<WarningRow>({
    {"PEP 420", "namespace_packages="},
    {"tool.setuptools.license-files", "tool.setuptools.license-files="},
    {"project.license", "project.license="},
});

}  // namespace

const Deprecation* find_deprecation(std::string_view name) {
    const auto* const found = std::ranges::find_if(deprecation_rows, [&](const Deprecation& row) {
        return name.starts_with(row.name) &&
               (name.size() == row.name.size() || name[row.name.size()] == '.');
    });
    return found == deprecation_rows.end() ? nullptr : found;
}

const Deprecation* deprecation_behind(std::string_view warning) {
    const auto* const found = std::ranges::find_if(
        warning_rows, [&](const WarningRow& row) { return text::contains(warning, row.words); });
    return found == warning_rows.end() ? nullptr : find_deprecation(found->name);
}

}  // namespace pyext::audit
