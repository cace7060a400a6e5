#include <fmt/core.h>

#include <algorithm>

#include "audit/rules/checks.hpp"
#include "audit/rules/deprecations.hpp"
#include "audit/words.hpp"
#include "os/error.hpp"
#include "project/config/repairs.hpp"
#include "project/legacy_table.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::audit {
namespace {

/// Of the dropped modules, setuptools 84 keeps a stub of the first two; the others are files that
/// projects carry, which do nothing when setuptools is there.
constexpr std::string_view still_importable =
    "setuptools.command.test setuptools.command.easy_install ez_setup distribute_setup";
constexpr std::string_view rejected_keywords = "use_2to3";
constexpr std::string_view ignored_keywords = "features test_suite tests_require";

void report_dropped(const CheckContext& at, const Origin& origin, const project::LegacyApi& api,
                    bool is_fatal, const std::string& detail = {}) {
    const std::string name(api.name);
    at.findings.add(is_fatal ? "legacy/removed" : "legacy/dropped", origin,
                    detail.empty() ? name : name + " " + detail,
                    project::legacy_message(api, detail));
}

void report_deprecated(const CheckContext& at, const Origin& origin, const Deprecation& row) {
    const std::string name(text::strip(row.name, "="));
    at.findings.add(row.rule, origin, name,
                    fmt::format("{} {}; {}", name, row.status, row.replacement));
}

void check_legacy_import(const CheckContext& at, const Fact& fact) {
    const std::string module = fact.field(0);
    Strings names = fact.fields_from(2);
    for (std::string& name : names) {
        name.insert(0, module + ".");
    }
    for (const std::string& name : names.empty() ? Strings{module} : names) {
        const project::LegacyApi* const api = project::find_legacy_api(name);
        const bool is_module = api != nullptr && (text::contains(api->name, ".") ||
                                                  is_listed(api->name, "pkg_resources *_setup"));
        if (is_module && (fact.field(1) != "project" || is_listed(api->name, still_importable))) {
            report_dropped(at, fact.origin, *api,
                           !is_listed(api->name, still_importable) && !at.is_guarded(fact));
        } else if (const Deprecation* const row = find_deprecation(name);
                   row != nullptr && fact.field(1) != "project") {
            report_deprecated(at, fact.origin, *row);
        }
    }
}

bool is_refused(const std::function<void()>& parse) {
    try {
        parse();
    } catch (const Error&) {
        return true;
    }
    return false;
}

/// The row of the legacy table that `value` falls under, if it is invalid.
const project::LegacyApi* fault_in(const std::string& keyword, const std::string& value) {
    if (text::contains(value, unknown_text) || has_placeholder(value)) {
        return nullptr;
    }
    if (keyword == "version" && is_refused([&] { standards::safe_version(value); })) {
        return project::find_legacy_api("version");
    }
    const bool is_bad =
        is_listed(keyword, "install_requires extras_require setup_requires") && is_refused([&] {
            for (const std::string& line : standards::requirement_lines({value})) {
                standards::Requirement::parse(line);
            }
        });
    return is_bad ? project::find_legacy_api("requirement") : nullptr;
}

void check_setting(const CheckContext& at, const Fact& fact) {
    const std::string keyword = fact.field(0);
    const Strings values = fact.fields_from(1);
    if (values.empty() || is_listed(values.front(), "False None 0") ||
        (!fact.origin.is_observed() && values.front() == unknown_text)) {
        return;
    }
    const auto origin_of = [&](const std::string& text) {
        return Origin{at.locate(text, at.extent_of(fact)).place, fact.origin.route};
    };
    if (is_listed(keyword, rejected_keywords) || is_listed(keyword, ignored_keywords)) {
        report_dropped(at, origin_of(keyword), *project::find_legacy_api(keyword),
                       is_listed(keyword, rejected_keywords));
    } else if (const Deprecation* const row = find_deprecation(keyword + "=")) {
        report_deprecated(at, origin_of(keyword), *row);
    }
    for (const std::string& value : values) {
        if (const project::LegacyApi* const api = fault_in(keyword, value)) {
            report_dropped(at, origin_of(value), *api, true, text::quoted(value));
        }
    }
}

bool has_setting(const CheckContext& at, std::string_view keyword) {
    return std::ranges::any_of(at.recording.all(Kind::setting), [&](const Fact& fact) {
        return fact.field(0) == keyword && fact.origin.is_observed();
    });
}

/// The engine reports what imports and keywords do not show: attributes, setup.cfg, libraries.
void check_dropped(const CheckContext& at, const Fact& fact) {
    const project::LegacyApi* const api = project::find_legacy_api(fact.field(0));
    const bool is_import =
        std::ranges::any_of(at.recording.all(Kind::import), [&](const Fact& other) {
            return other.origin.is_observed() && other.origin.place.covers(fact.origin.place);
        });
    if (api != nullptr && !has_setting(at, api->name) &&
        (!is_import || !text::contains(at.recording.source_line(fact.origin.place),
                                       text::rpartition(api->name, ".").after))) {
        report_dropped(at, fact.origin, *api, is_listed(api->name, rejected_keywords),
                       fact.field(1));
    }
}

void check_warning(const CheckContext& at, const Fact& fact) {
    const std::string warning = fact.field(0);
    if (const auto repair = project::read_repair_notice(warning)) {
        if (!has_setting(at, repair->setting) || repair->setting == "python_requires") {
            const char* const row =
                repair->setting.ends_with("version") ? "version" : "requirement";
            report_dropped(at, fact.origin, *project::find_legacy_api(row), true, repair->written);
        }
    } else if (const Deprecation* const row = deprecation_behind(warning)) {
        if (!has_setting(at, text::strip(row->name, "="))) {
            report_deprecated(at, fact.origin, *row);
        }
    } else if (!project::is_legacy_message(warning)) {
        at.findings.add("legacy/deprecated", fact.origin, warning, warning);
    }
}

/// The first line of the project's script or configuration that has `spelled` outside a comment.
Place first_line_with(const Recording& recording, std::string_view spelled) {
    for (const Fact& source : recording.all(Kind::source)) {
        int number = 0;
        for (const std::string& line : text::split(text::tidy_text(source.field(0)), "\n")) {
            ++number;
            if (text::contains(text::partition(line, "#").before, spelled)) {
                return {source.origin.place.file, number};
            }
        }
    }
    return {};
}

/// What the finished distribution shows, however it was configured.
void check_distribution(const CheckContext& at, const Fact& fact) {
    const Deprecation* const row =
        fact.field(0) == "deprecated" ? find_deprecation(fact.field(1) + "=") : nullptr;
    if (row != nullptr) {
        report_deprecated(at, {first_line_with(at.recording, fact.field(2))}, *row);
    }
}

}  // namespace

void check_legacy(const CheckContext& at) {
    for (const auto& [kind, judge] :
         {std::pair(Kind::import, &check_legacy_import), std::pair(Kind::setting, &check_setting),
          std::pair(Kind::dropped, &check_dropped), std::pair(Kind::deprecation, &check_warning),
          std::pair(Kind::property, &check_distribution)}) {
        for (const Fact& fact : at.recording.all(kind)) {
            judge(at, fact);
        }
    }
    for (const Fact& fact : at.recording.all(Kind::python2)) {
        const bool has_failed_there = std::ranges::any_of(
            at.recording.all(Kind::failure),
            [&](const Fact& failure) { return failure.origin.place.covers(fact.origin.place); });
        at.findings.add(
            "legacy/python2",
            {fact.origin.place, has_failed_there ? Route::direct : Route::reading}, "",
            "uses " + fact.field(0) +
                ", which only Python 2 has; setuptools 45.0 needs Python 3, so port it");
    }
}

}  // namespace pyext::audit
