#include "project/legacy_table.hpp"

#include <algorithm>
#include <array>

#include "os/text.hpp"

namespace pyext::project {
namespace {

constexpr std::string_view stopped_working = " stopped working in setuptools ";
constexpr std::string_view port_to_python_3 = "convert the sources to Python 3 once and keep them";
constexpr std::string_view upload_with_twine = "upload with `twine upload dist/*`";
constexpr std::string_view run_tests_directly = "run `python -m unittest` or `pytest`";
constexpr std::string_view ship_wheels = "build a wheel with bdist_wheel";
constexpr std::string_view test_compiler_type = "compare `compiler.compiler_type` with 'msvc'";
constexpr std::string_view declare_build_system =
    "list setuptools under [build-system] in pyproject.toml";
constexpr std::string_view use_extras = "declare optional parts in `extras_require`";

constexpr auto legacy_rows = std::to_array<LegacyApi>({
    {"distutils.command.bdist_wininst", "65.0", ship_wheels},
    {"distutils.command.build_py.build_py_2to3", "58.0", port_to_python_3},
    {"distutils.command.build_scripts.build_scripts_2to3", "58.0", port_to_python_3},
    {"distutils.command.register", "75.0", upload_with_twine},
    {"distutils.command.upload", "75.0", upload_with_twine},
    {"distutils.config", "75.0", upload_with_twine},
    {"distutils.msvccompiler", "74.0", test_compiler_type},
    {"distutils.util.Mixin2to3", "58.0", port_to_python_3},
    {"distutils.util.copydir_run_2to3", "58.0", port_to_python_3},
    {"distutils.util.run_2to3", "58.0", port_to_python_3},
    {"distribute_setup", "34.0", declare_build_system},
    {"dry_run", "81.0", "leave it out"},
    {"ez_setup", "34.0", declare_build_system},
    {"features", "46.0", use_extras},
    {"pkg_resources", "82.0", "use importlib.metadata, importlib.resources and packaging"},
    {"requirement", "67.0", "spell it as PEP 508 requires"},
    {"setup.cfg key", "78.0", "write keys in lower case, with underscores"},
    {"setuptools.Feature", "46.0", use_extras},
    {"setuptools.command.bdist_wininst", "55.0", ship_wheels},
    {"setuptools.command.easy_install", "80.0", "install with `pip install`"},
    {"setuptools.command.register", "42.0", upload_with_twine},
    {"setuptools.command.test", "72.0", run_tests_directly},
    {"setuptools.command.upload", "42.0", upload_with_twine},
    {"setuptools.command.upload_docs", "75.0", "publish the documentation with another service"},
    {"setuptools.convert_path", "70.0", "write paths with '/' and pass them as they are"},
    {"setuptools.dep_util", "70.0", "import setuptools.modified"},
    {"setuptools.extern", "71.0", "import the library itself and list it as a build requirement"},
    {"setuptools.lib2to3_ex", "58.0", port_to_python_3},
    {"spawn", "84.0", "override the compiler's `call` instead"},
    {"test_suite", "72.0", run_tests_directly},
    {"tests_require", "72.0", "declare a 'test' extra in `extras_require`"},
    {"use_2to3", "58.0", port_to_python_3},
    {"version", "66.0", "spell it as PEP 440 requires"},
});

/// Whether `name` is that of `api`, or lies in that module.
constexpr bool covers(const LegacyApi& api, std::string_view name) {
    return name == api.name || (name.starts_with(api.name) && name[api.name.size()] == '.');
}

static_assert(std::ranges::all_of(legacy_rows,
                                  [](const LegacyApi& row) {
                                      return std::ranges::count_if(legacy_rows,
                                                                   [&](const LegacyApi& api) {
                                                                       return covers(api, row.name);
                                                                   }) == 1;
                                  }),
              "one row hides another");

}  // namespace

const LegacyApi* find_legacy_api(std::string_view name) {
    for (const LegacyApi& api : legacy_rows) {
        if (covers(api, name)) {
            return &api;
        }
    }
    return nullptr;
}

std::string legacy_message(const LegacyApi& api, std::string_view detail) {
    std::string message(api.name);
    if (!detail.empty()) {
        message += " " + text::printable(detail);
    }
    return message.append(stopped_working)
        .append(api.broken_in)
        .append("; ")
        .append(api.replacement);
}

bool is_legacy_message(std::string_view warning) {
    return text::contains(warning, stopped_working);
}

}  // namespace pyext::project
