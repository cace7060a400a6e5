#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/report/summary.hpp"
#include "audit/rules/checks.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"
#include "repair/table.hpp"

namespace pyext::audit {
namespace {

/// Reports each repair once, at the first place that shows the need for it.
class RepairJudge {
public:
    explicit RepairJudge(const CheckContext& at) : at_(at) {}

    void add(const repair::Applied& needed, const Origin& origin) {
        // `legacy/undeclared-import` is about a missing requirement. The other only finds causes.
        if (needed.id == repair::Id::requirement || needed.id == repair::Id::make_compiles) {
            return;
        }
        const std::string name(needed.row().name);
        const bool names_it = text::contains(needed.row().broke, "{}");
        const std::string subject = names_it ? name + " " + needed.subject : name;
        if (said_.insert(subject).second) {
            at_.findings.add(
                "legacy/repairable", origin, subject,
                fmt::format("stops building: {}; pyext has the repair {}", needed.cause(), name),
                needed.since());
        }
    }

private:
    const CheckContext& at_;
    std::set<std::string> said_;
};

void check_script(const CheckContext& at, const Fact& source, RepairJudge& judge) {
    const Strings lines = text::split(source.field(0), "\n");
    for (std::size_t index = 0; index < lines.size(); ++index) {
        Fact use;
        use.origin = {{source.origin.place.file, static_cast<int>(index) + 1}, Route::reading};
        const auto needed =
            repair::repair_for_script_line(text::partition(lines[index], "#").before);
        if (needed && !at.is_guarded(use)) {
            judge.add(*needed, use.origin);
        }
    }
}

std::string stem_of(const CheckContext& at, const std::string& file) {
    return path::without_extension(at.paths.resolve(file));
}

std::set<std::string> stems_of_sources(const CheckContext& at) {
    std::set<std::string> stems;
    for (const Extension& extension : extensions_in(at.recording)) {
        for (const std::string& source : extension["sources"]) {
            stems.insert(stem_of(at, source));
        }
    }
    return stems;
}

/// Projects ship examples, tests and other people's libraries that their build leaves alone.
bool is_built(const CheckContext& at, const Fact& fact, const std::set<std::string>& sources) {
    const std::string& file = fact.origin.place.file;
    const auto has = [&](Kind kind, std::string_view word) {
        return std::ranges::any_of(at.recording.all(kind), [&](const Fact& each) {
            return (kind == Kind::literal || each.origin.is_observed()) &&
                   text::contains(each.field(0), word);
        });
    };
    if (fact.origin.is_observed()) {
        return true;
    }
    if (fact.field(0) == repair::name_of(repair::Id::cmake_minimum)) {
        return std::ranges::count(file, '/') <= 1 &&
               (has(Kind::literal, "cmake") || has(Kind::run, "cmake"));
    }
    if (fact.field(0) == repair::name_of(repair::Id::stale_cython) && has(Kind::import, "Cython") &&
        !at.recording.property("has_cython").empty()) {
        return false;
    }
    return sources.contains(stem_of(at, file));
}

}  // namespace

void check_repairs(const CheckContext& at) {
    RepairJudge judge(at);
    for (const Fact& fact : at.recording.all(Kind::import)) {
        const std::string module(text::partition(fact.field(0), ".").before);
        if (!repair::removal_of_module(module).empty() && fact.origin.is_observed() &&
            fact.field(1) != "project" && !at.is_guarded(fact)) {
            judge.add({repair::Id::removed_module, module}, fact.origin);
        }
    }
    for (const Fact& source : at.recording.all(Kind::source)) {
        if (source.origin.place.file.ends_with(".py")) {
            check_script(at, source, judge);
        }
    }
    const std::set<std::string> sources = stems_of_sources(at);
    for (const Fact& fact : at.recording.all(Kind::repair)) {
        const repair::Repair* const row = repair::find(fact.field(0));
        if (row != nullptr && is_built(at, fact, sources)) {
            judge.add({row->id, fact.field(1)}, fact.origin);
        }
    }
    std::set<std::string> said;
    for (const Fact& fact : at.recording.all(Kind::beyond_repair)) {
        if (is_built(at, fact, sources) && said.insert(fact.field(1)).second) {
            at.findings.add("legacy/beyond-repair", fact.origin, fact.field(1),
                            fmt::format("stops building with {}, beyond repair: it {}",
                                        fact.field(0), fact.field(1)),
                            fact.field(0));
        }
    }
}

}  // namespace pyext::audit
