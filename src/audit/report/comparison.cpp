#include "audit/report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "audit/report/baseline.hpp"
#include "os/error.hpp"
#include "standards/requirement.hpp"

namespace pyext::audit {
namespace {

/// Backends differ in spaces, quotes, parentheses and the spelling of names.
std::string requirement_key(const std::string& written) try {
    return standards::Requirement::parse(written).key();
} catch (const Error&) {
    return written;
}

/// The items of `owner` under the topic of that number which `other` lacks.
Strings only_in(const TargetReport& owner, const TargetReport& other, std::size_t number) {
    auto [topic, items] = owner.summary.topics().at(number);
    // The name of such a file may have the package's version in it.
    const bool is_of_files = topic == "start-up files" || topic == "binaries";
    const bool is_of_requirements = topic.ends_with("requires") || topic == "extras";
    const auto key_of = [&](const std::string& item, const TargetReport& target) {
        return is_of_files          ? without_version(item, target)
               : is_of_requirements ? requirement_key(item)
                                    : item;
    };
    const Strings theirs = other.summary.topics().at(number).second;
    std::set<std::string> known;
    for (const std::string& item : theirs) {
        known.insert(key_of(item, other));
    }
    std::erase_if(items,
                  [&](const std::string& item) { return known.contains(key_of(item, owner)); });
    return items;
}

void compare(const TargetReport& old, TargetReport& now) {
    const auto topics = now.summary.topics();
    for (std::size_t number = 0; number < topics.size(); ++number) {
        for (const bool is_added : {false, true}) {
            for (const std::string& item :
                 is_added ? only_in(now, old, number) : only_in(old, now, number)) {
                now.changes.push_back({topics[number].first, is_added, item});
            }
        }
    }
    TargetReport gone = old;
    remove_known(now, gone);
    remove_known(old, now);
    for (const Finding& finding : gone.findings) {
        if (finding.severity > Severity::note) {
            now.changes.push_back(
                {"findings", false, fmt::format("{} [{}]", finding.message, finding.rule->name)});
        }
    }
}

/// A build that did not finish may hide anything, also if it fails just as it did before.
bool is_unchanged(const TargetReport& old, const TargetReport& now) {
    return now.problem.empty() && now.findings.empty() && now.changes.empty() &&
           std::tie(old.target, old.sha256, old.problem) ==
               std::tie(now.target, now.sha256, now.problem);
}

void note_options(const Strings& options, const Strings& others, bool is_added, TargetReport& now) {
    for (const std::string& option : options) {
        if (!text::is_among(option, others)) {
            now.changes.push_back({"index", is_added, option});
        }
    }
}

void compare_options(const Strings& before, TargetReport& now) {
    const Strings& after = now.index_options;
    // The order of indexes decides which of them gives a package.
    const bool is_reordered = before != after && std::ranges::is_permutation(before, after);
    note_options(before, is_reordered ? Strings() : after, false, now);
    note_options(after, is_reordered ? Strings() : before, true, now);
}

void compare_pair(const TargetReport& old, TargetReport& now) {
    if (now.has_started) {
        compare(old, now);
    }
    compare_options(old.index_options, now);
    if (old.has_sdist && !now.has_sdist) {
        now.changes.push_back(
            {"sdist", false, "only wheels are left, which pyext does not examine"});
    }
    if (old.installed_from != InstalledFrom::source &&
        now.installed_from == InstalledFrom::source &&
        old.installed_from != InstalledFrom::unknown) {
        now.changes.push_back({"installed from", true, "source"});
    }
    if (now.has_started && now.problem.empty() && !old.problem.empty()) {
        now.problem =
            fmt::format("the audit of the old {} did not finish: {}", old.target, old.problem);
    }
}

}  // namespace

void compare_with(const std::vector<TargetReport>& earlier, Report& report) {
    std::set<const TargetReport*> paired;
    const bool is_only_pair = earlier.size() == 1 && report.targets.size() == 1;
    std::set<std::string> options;
    for (const TargetReport& old : earlier) {
        options.insert(old.index_options.begin(), old.index_options.end());
    }
    const Strings earlier_options(options.begin(), options.end());
    for (TargetReport& now : std::exchange(report.targets, {})) {
        auto old = std::ranges::find(earlier, now.target, &TargetReport::target);
        if (old == earlier.end()) {
            old = std::ranges::find_if(earlier, [&](const TargetReport& each) {
                return is_only_pair || is_same_package(each, now);
            });
        }
        now.compared_with = old == earlier.end() ? no_predecessor : old->target;
        if (old != earlier.end()) {
            paired.insert(&*old);
            compare_pair(*old, now);
        } else {
            note_options(now.index_options, earlier_options, true, now);
        }
        if (old != earlier.end() && !is_only_pair && is_unchanged(*old, now)) {
            report.unchanged.push_back(now.target);
        } else {
            report.targets.push_back(std::move(now));
        }
    }
    for (const TargetReport& old : earlier) {
        if (!paired.contains(&old)) {
            report.dropped.push_back(old.target);
        }
    }
}

}  // namespace pyext::audit
