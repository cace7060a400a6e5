#include "sources/links.hpp"

#include <algorithm>
#include <tuple>

#include "os/error.hpp"
#include "standards/version.hpp"

namespace pyext::sources {
namespace {

/// Installers ignore a Requires-Python that they cannot read.
bool allows(const std::string& requires_python, const std::string& python) try {
    return standards::SpecifierSet::parse(requires_python).contains(python);
} catch (const Error&) {
    return true;
}

bool names_prerelease(const standards::Specifier& clause) {
    const auto version = standards::Version::try_parse(clause.operand());
    return version && version->is_prerelease() && clause.comparison() != "!=";
}

}  // namespace

bool is_one_version(const std::string& specifier) {
    return specifier.starts_with("==") && specifier.find_first_of("*,") == std::string::npos;
}

std::optional<std::string> choose_sdist(const standards::Requirement& wanted,
                                        const std::string& listing, bool takes_prereleases) {
    takes_prereleases |= std::ranges::any_of(wanted.specifier.clauses(), names_prerelease);
    const bool is_pinned = is_one_version(wanted.specifier.str());
    const Strings lines = text::split(listing, "\n");
    std::optional<std::tuple<bool, bool, standards::Version, bool, bool>> best;
    std::optional<std::string> url;
    for (const std::string& line : lines) {
        const Strings fields = text::split(line, "\t");
        const auto version =
            fields.size() == 5 ? standards::Version::try_parse(fields[0]) : std::nullopt;
        if (!version || !wanted.specifier.contains(fields[0])) {
            continue;
        }
        const bool is_sdist = fields[1] == "sdist";
        const bool is_usable =
            fields[1] != "foreign" && fields[2].empty() && allows(fields[3], lines.front());
        // A pin gets its sdist even if that is yanked, or is not meant for this Python.
        const std::tuple rank(is_usable || (is_pinned && is_sdist),
                              takes_prereleases || !version->is_prerelease(), *version, is_sdist,
                              is_usable);
        if ((is_usable || is_pinned) && (!best || rank > *best)) {
            best = rank;
            url = is_sdist ? fields[4] : "";
        }
    }
    return url;
}

}  // namespace pyext::sources
