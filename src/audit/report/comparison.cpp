#include "audit/report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/report/baseline.hpp"

namespace pyext::audit {
namespace {

void compare(const TargetReport& old, TargetReport& now) {
    const auto before = old.summary.topics();
    const auto after = now.summary.topics();
    for (std::size_t index = 0; index < after.size(); ++index) {
        const std::string& topic = after[index].first;
        // The name of such a file may have the package's version in it.
        const bool is_of_files = topic == "start-up files" || topic == "binaries";
        const auto add_missing = [&](bool is_added) {
            const auto key_of = [&](const std::string& item, bool is_new) {
                return is_of_files ? without_version(item, is_new ? now : old) : item;
            };
            std::set<std::string> others;
            for (const std::string& item : (is_added ? before : after)[index].second) {
                others.insert(key_of(item, !is_added));
            }
            for (const std::string& item : (is_added ? after : before)[index].second) {
                if (!others.contains(key_of(item, is_added))) {
                    now.changes.push_back({topic, is_added, item});
                }
            }
        };
        add_missing(false);
        add_missing(true);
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
