#include "audit/report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/report/baseline.hpp"

namespace pyext::audit {
namespace {

/// The items of `owner` under the topic of that number which `other` lacks.
Strings only_in(const TargetReport& owner, const TargetReport& other, std::size_t number) {
    auto [topic, items] = owner.summary.topics().at(number);
    // The name of such a file may have the package's version in it.
    const bool is_of_files = topic == "start-up files" || topic == "binaries";
    const auto key_of = [&](const std::string& item, const TargetReport& target) {
        return is_of_files ? without_version(item, target) : item;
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

}  // namespace

void compare_with(const std::vector<TargetReport>& earlier, Report& report) {
    std::set<const TargetReport*> paired;
    for (TargetReport& now : report.targets) {
        const bool is_only_pair = earlier.size() == 1 && report.targets.size() == 1;
        auto old = std::ranges::find(earlier, now.target, &TargetReport::target);
        if (old == earlier.end()) {
            old = std::ranges::find_if(earlier, [&](const TargetReport& each) {
                return is_only_pair || is_same_package(each, now);
            });
        }
        now.compared_with = old == earlier.end() ? no_predecessor : old->target;
        if (old == earlier.end()) {
            continue;
        }
        paired.insert(&*old);
        if (now.has_started) {
            compare(*old, now);
        }
        if (now.has_started && now.problem.empty() && !old->problem.empty()) {
            now.problem =
                fmt::format("it is compared with {}, where {}", old->target, old->problem);
        }
    }
    for (const TargetReport& old : earlier) {
        if (!paired.contains(&old)) {
            report.dropped.push_back(old.target);
        }
    }
}

}  // namespace pyext::audit
