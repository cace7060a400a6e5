#include <array>
#include <set>

#include "audit/report/summary.hpp"
#include "audit/rules/checks.hpp"
#include "audit/rules/distributions.hpp"
#include "audit/words.hpp"
#include "standards/names.hpp"

namespace pyext::audit {
namespace {

/// For a requirement that is not installed, and so cannot say which modules it has.
constexpr auto modules_by_distribution =
    std::to_array<std::pair<std::string_view, std::string_view>>({
        {"oldest-supported-numpy", "numpy"},
        {"pyyaml", "yaml"},
        {"scikit-build", "skbuild"},
        {"mypy", "mypyc"},
        {"gitpython", "git"},
        {"pillow", "pil"},
        {"cython", "pyximport"},
    });

std::set<std::string> modules_of(const Strings& requirements) {
    std::set<std::string> modules;
    for (const std::string& requirement : requirements) {
        const std::string name = name_required_by(requirement);
        modules.insert(name);
        for (const auto& [distribution, module] : modules_by_distribution) {
            modules.emplace(distribution == name ? module : name);
        }
    }
    return modules;
}

}  // namespace

void check_requirements(const CheckContext& at) {
    for (const std::string& list : text::split("build_requires setup_requires install_requires "
                                               "extras_require requires_dist dependency_links")) {
        for (const std::string& word : text::split(text::join(at.recording.property(list), " "))) {
            if (text::contains(word, "://") || word.starts_with("file:")) {
                const std::string_view place = text::partition(word, "://").before;
                const std::string url(text::strip(word.substr(place.rfind('@') + 1), ";"));
                const std::string shown = at.paths.show_text(url);
                at.findings.add("network/url-requirement", at.locate(url, {}), shown,
                                "requires a package from " + shown);
            }
        }
    }
}

void check_imports(const CheckContext& at) {
    Strings declared = at.recording.property("build_requires");
    extend(declared, at.recording.property("build_modules"));
    std::set<std::string> settled = modules_of(declared);
    Strings at_setup = at.recording.property("setup_requires");
    for (const Fact& fact : at.recording.all(Kind::setting)) {
        if (fact.field(0) == "setup_requires") {
            extend(at_setup, fact.fields_from(1));
        }
    }
    const std::set<std::string> late = modules_of(at_setup);
    for (const auto& [module, fact] : imported_packages(at.recording)) {
        const std::string name = standards::canonical_name(module);
        if (settled.contains(name) || at.is_guarded(*fact)) {
            continue;
        }
        if (late.contains(name)) {
            at.findings.add(
                "legacy/discouraged", fact->origin, module,
                "imports " + module + ", which only setup_requires names, and that " +
                    "takes effect in setup(); list it under [build-system] in pyproject.toml");
        } else {
            at.findings.add("legacy/undeclared-import", fact->origin, module,
                            "imports " + module + ", which an isolated build would lack; list it " +
                                "under [build-system] in pyproject.toml");
        }
    }
}

}  // namespace pyext::audit
