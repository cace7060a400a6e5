#include "repair/requirements.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <array>

#include "check/sdist_record.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "project/installed.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "repair/table.hpp"
#include "standards/names.hpp"

namespace pyext::repair {
namespace {

struct Provider {
    std::string_view module;
    std::string_view distribution;
};

// Not torch: an extension must be built against the very one that it will run with.
constexpr auto providers = std::to_array<Provider>({
    {"Cython", "Cython"},
    {"cython", "Cython"},
    {"cffi", "cffi"},
    {"cmake", "cmake"},
    {"cymem", "cymem"},
    {"jinja2", "Jinja2"},
    {"murmurhash", "murmurhash"},
    {"ninja", "ninja"},
    {"numpy", "numpy"},
    {"packaging", "packaging"},
    {"pbr", "pbr"},
    {"pip", "pip"},
    {"pkgconfig", "pkgconfig"},
    {"pybind11", "pybind11"},
    {"pycparser", "pycparser"},
    {"pythran", "pythran"},
    {"scipy", "scipy"},
    {"setuptools_rust", "setuptools-rust"},
    {"setuptools_scm", "setuptools-scm"},
    {"six", "six"},
    {"skbuild", "scikit-build"},
    {"toml", "toml"},
    {"versioneer", "versioneer"},
    {"yaml", "PyYAML"},
});

/// Those of `lines` that are valid and apply to this Python, without their markers.
std::vector<standards::Requirement> applicable(const Strings& lines, int python) {
    const std::string version = "3." + std::to_string(python);
    utsname machine{};
    ::uname(&machine);
    const standards::MarkerEnvironment here = {{"python_version", version},
                                               {"python_full_version", version + ".0"},
                                               {"implementation_name", "cpython"},
                                               {"platform_python_implementation", "CPython"},
                                               {"os_name", "posix"},
                                               {"sys_platform", "linux"},
                                               {"platform_system", "Linux"},
                                               {"platform_machine", machine.machine}};
    std::vector<standards::Requirement> found;
    for (const std::string& line : lines) {
        try {
            auto requirement = standards::Requirement::parse(line);
            if (!requirement.marker || std::exchange(requirement.marker, {})->evaluate(here)) {
                found.push_back(std::move(requirement));
            }
        } catch (const Error&) {
            continue;
        }
    }
    return found;
}

Strings requires_of_pyproject(const std::string& folder) try {
    const std::string file = path::join(folder, "pyproject.toml");
    return project::parse_toml(os::read_regular_file(file), file)["build-system"]["requires"]
        .texts();
} catch (const Error&) {
    return {};
}

}  // namespace

std::string_view provider_of(std::string_view module) {
    const auto* const row = std::ranges::find(providers, module, &Provider::module);
    return row == providers.end() ? "" : row->distribution;
}

bool is_provider(std::string_view distribution) {
    return std::ranges::any_of(providers, [&](const Provider& row) {
        return standards::canonical_name(row.distribution) ==
               standards::canonical_name(distribution);
    });
}

std::string capped_provider(const std::string& requirement) try {
    const auto parsed = standards::Requirement::parse(requirement);
    std::string name = standards::canonical_name(parsed.name);
    return is_provider(name) && parsed.url.empty() && !parsed.specifier.contains("1000000") ? name
                                                                                            : "";
} catch (const Error&) {
    return {};
}

bool excludes_cython_3(const std::string& requirement) {
    if (capped_provider(requirement) != "cython") {
        return false;
    }
    return std::ranges::any_of(
        standards::Requirement::parse(requirement).specifier.clauses(), [](const auto& clause) {
            const bool is_upper_bound =
                !clause.comparison().starts_with('>') && clause.comparison() != "!=";
            return is_upper_bound && (clause.operand().starts_with("0.") ||
                                      (clause.comparison() == "<" && !clause.contains("3.0.0")));
        });
}

std::vector<standards::Requirement> declared_for_build(const ipc::Record& attempt,
                                                       std::string_view distribution) {
    Strings lines = attempt.installed.value_or(attempt.answered);
    extend(lines, requires_of_pyproject(attempt.project));
    std::vector<standards::Requirement> found = applicable(lines, attempt.python);
    std::erase_if(found, [&](const standards::Requirement& each) {
        return standards::canonical_name(each.name) != standards::canonical_name(distribution);
    });
    return found;
}

Strings own_requirements_for(const ipc::Record& attempt, std::string_view module) {
    if (!provider_of(module).empty() || !removal_of_module(module).empty()) {
        return {};
    }
    const auto sdist = check::SdistRecord::read(attempt.project).value_or(check::SdistRecord{});
    Strings all;
    for (const auto& each : applicable(sdist.requirements.value_or(Strings()), attempt.python)) {
        const std::string name = standards::canonical_name(each.name);
        if (!each.url.empty() || project::is_replaced_by_pyext(name)) {
            continue;
        }
        if (name == standards::canonical_name(module)) {
            return {each.str()};
        }
        all.push_back(each.str());
    }
    return all;
}

}  // namespace pyext::repair
