#include "audit/report/baseline.hpp"

#include <algorithm>

#include "audit/recording/temporary_names.hpp"
#include "audit/report/json_library.hpp"
#include "os/error.hpp"
#include "sources/saved_text.hpp"
#include "standards/version.hpp"

namespace pyext::audit {
namespace {

/// Through JSON, so that both sides have lost the same undecodable bytes. The first reports had
/// temporary names in them.
std::string identity_of(const Finding& finding) {
    return json_text(
        {finding.rule->name, finding.place.file, without_temporary_names(finding.subject)});
}

bool accounts_for(const Finding& known, const Finding& finding, bool needs_same_line) {
    return known.severity >= finding.severity && (known.is_observed || !finding.is_observed) &&
           (known.source == finding.source || (!needs_same_line && finding.is_observed));
}

}  // namespace

std::vector<TargetReport> read_baseline(const std::string& file) {
    constexpr std::size_t largest_baseline_mib = 64;
    try {
        return read_json_report(sources::read_saved_text(file, largest_baseline_mib), file);
    } catch (const Error& error) {
        throw Error(ErrorKind::usage, std::string("cannot use the baseline: ") + error.what())
            .with_hint("make one with: pyext audit --format json PATH > FILE");
    }
}

bool is_same_package(const TargetReport& earlier, const TargetReport& target) {
    return earlier.package.empty() || target.package.empty() ? earlier.target == target.target
                                                             : earlier.package == target.package;
}

std::string without_version(const std::string& text, const TargetReport& target) {
    const std::string version = target.metadata("version");
    const bool is_telling = text::contains(version, ".") && standards::Version::try_parse(version);
    return is_telling ? text::replace(text, version, "$VERSION") : text;
}

void remove_known(const TargetReport& earlier, TargetReport& target) {
    std::vector<bool> is_used(earlier.findings.size());
    // The closest matches go first, so that of two alike the new one is left.
    for (const auto& [needs_same_line, needs_same_version] :
         {std::pair(true, true), std::pair(false, true), std::pair(false, false)}) {
        const auto key_of = [exact = needs_same_version](const Finding& finding,
                                                         const TargetReport& owner) {
            return exact ? identity_of(finding) : without_version(identity_of(finding), owner);
        };
        std::multimap<std::string, std::size_t> known;
        for (std::size_t index = 0; index < is_used.size(); ++index) {
            known.emplace(key_of(earlier.findings[index], earlier), index);
        }
        target.known +=
            std::erase_if(target.findings, [&, strict = needs_same_line](const Finding& finding) {
                const auto [first, last] = known.equal_range(key_of(finding, target));
                const auto match = std::find_if(first, last, [&](const auto& entry) {
                    return !is_used[entry.second] &&
                           accounts_for(earlier.findings[entry.second], finding, strict);
                });
                if (match != last) {
                    is_used[match->second] = true;
                }
                return match != last;
            });
    }
}

}  // namespace pyext::audit
