#include "repair/requirements.hpp"

#include <algorithm>
#include <array>

#include "standards/names.hpp"
#include "standards/requirement.hpp"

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

std::string capped_provider(const std::string& requirement) {
    const auto parsed = standards::Requirement::parse(requirement);
    std::string name = standards::canonical_name(parsed.name);
    return is_provider(name) && parsed.url.empty() && !parsed.specifier.contains("1000000") ? name
                                                                                            : "";
}

}  // namespace pyext::repair
