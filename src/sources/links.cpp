#include "sources/links.hpp"

#include <algorithm>
#include <tuple>

#include "os/error.hpp"
#include "os/url.hpp"
#include "standards/names.hpp"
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

/// For two options that undo each other, such as `no-binary` and `only-binary`: whether `package`
/// is left under `yes`, or under `no`, or under neither.
std::optional<bool> side_of(const std::string& package, const ReleaseOptions& options,
                            std::string_view yes, std::string_view no) {
    std::optional<bool> own;
    std::optional<bool> all;
    for (const auto& [option, value] : options) {
        const bool side = option == yes;
        for (const std::string& name :
             side || option == no ? text::split(text::replace(value, ",", " ")) : Strings()) {
            if (name == ":all:") {
                own.reset();
                all = side;
            } else if (name == ":none:") {
                own = own == side ? std::nullopt : own;
                all = all == side ? std::nullopt : all;
            } else if (standards::canonical_name(name) == package) {
                own = side;
            }
        }
    }
    return own ? own : all;
}

/// In pip's words.
ReleaseOptions options_of_uv(const ToolSettings& uv) {
    ReleaseOptions options;
    for (const auto& [name, option] :
         {std::pair("no-build", "only-binary"), std::pair("only-binary", "only-binary"),
          std::pair("no-binary", "no-binary"), std::pair("no-build-package", "only-binary"),
          std::pair("no-binary-package", "no-binary")}) {
        const std::string value = uv.value(name);
        options.emplace_back(option, value == "true" || value == "1" ? ":all:" : value);
    }
    if (const std::string mode = uv.value("prerelease"); mode == "allow" || mode == "disallow") {
        options.emplace_back(mode == "allow" ? "all-releases" : "only-final", ":all:");
    }
    return options;
}

struct ListedFile {
    standards::Version version;
    std::string url;
    bool is_sdist = false;
    bool is_usable = false;     ///< By this Python, under the policy.
    bool is_candidate = false;  ///< Whether its release can be chosen for its sake.
    bool is_hashed = false;     ///< Whether the index gives it one of the list's hashes,
    bool is_other = false;      ///< or only others of their kinds.
};

void compare_hashes(ListedFile& file, const Strings& hashes) {
    const Url url(file.url);
    for (const std::string& hash : hashes) {
        const auto [algorithm, digest, found] = text::partition(hash, ":");
        const std::string listed = text::lower(url.parameter(algorithm));
        file.is_hashed |= !listed.empty() && listed == text::lower(digest);
        file.is_other |= !listed.empty();
    }
    file.is_other &= !file.is_hashed;
}

std::vector<ListedFile> files_for(const standards::Requirement& wanted, const std::string& listing,
                                  const ReleasePolicy& policy) {
    const bool is_pinned = is_one_version(wanted.specifier.str());
    const Strings lines = text::split(listing, "\n");
    std::vector<ListedFile> files;
    for (const std::string& line : lines) {
        const Strings fields = text::split(line, "\t");
        const auto version =
            fields.size() == 5 ? standards::Version::try_parse(fields[0]) : std::nullopt;
        if (!version || !wanted.specifier.contains(fields[0])) {
            continue;
        }
        ListedFile file{*version, fields[4], fields[1] == "sdist"};
        compare_hashes(file, policy.hashes);
        file.is_usable = fields[1] != "foreign" && fields[2].empty() &&
                         allows(fields[3], lines.front()) &&
                         policy.takes_only_wheels != file.is_sdist;
        const bool is_barred = version->is_prerelease() && policy.takes_prereleases == false;
        file.is_candidate = is_pinned || (file.is_usable && !is_barred);
        files.push_back(std::move(file));
    }
    return files;
}

}  // namespace

ReleasePolicy::ReleasePolicy(const InstallerSettings& settings, bool is_uv,
                             const ReleaseOptions& options, const std::string& package) {
    const ToolSettings& pip = settings.pip;
    ReleaseOptions all = is_uv ? options_of_uv(settings.uv) : ReleaseOptions();
    for (const char* const name : {"no-binary", "only-binary", "all-releases", "only-final"}) {
        all.emplace_back(name, is_uv ? "" : pip.value(name));
    }
    // A list's `--pre` is among pip's variables, whichever the installer.
    all.emplace_back("all-releases", pip.is_on("pre") ? ":all:" : "");
    all.insert(all.end(), options.begin(), options.end());
    takes_prereleases = side_of(package, all, "all-releases", "only-final");
    takes_only_wheels = side_of(package, all, "only-binary", "no-binary");
    prefers_wheels = !is_uv && (pip.is_on("prefer-binary") ||
                                std::ranges::count(all, "prefer-binary",
                                                   &ReleaseOptions::value_type::first) != 0);
    takes_oldest = is_uv && settings.uv.value("resolution").starts_with("lowest");
}

bool is_one_version(const std::string& specifier) {
    return specifier.starts_with("==") && specifier.find_first_of("*,") == std::string::npos;
}

std::optional<Release> choose_release(const standards::Requirement& wanted,
                                      const std::string& listing, const ReleasePolicy& policy) {
    const bool takes_prereleases = policy.takes_prereleases.value_or(
        std::ranges::any_of(wanted.specifier.clauses(), names_prerelease));
    const auto merit = [&](const ListedFile& file) {
        return std::tuple(file.is_candidate, file.is_hashed, file.is_usable || file.is_sdist,
                          takes_prereleases || !file.version.is_prerelease(),
                          policy.prefers_wheels && !file.is_sdist);
    };
    const std::vector<ListedFile> files = files_for(wanted, listing, policy);
    const auto best = std::ranges::max_element(files, [&](const auto& one, const auto& other) {
        if (merit(one) != merit(other)) {
            return merit(one) < merit(other);
        }
        return policy.takes_oldest ? other.version < one.version : one.version < other.version;
    });
    if (best == files.end() || !best->is_candidate) {
        return std::nullopt;
    }
    Release release{best->version.str()};
    const ListedFile* sdist = nullptr;
    for (const ListedFile& file : files) {
        if (file.version != best->version) {
            continue;
        }
        release.comes_as_wheel |= !file.is_sdist && file.is_usable && !file.is_other;
        // A pin gets its sdist even if that is yanked, or is not meant for this Python.
        if (file.is_sdist &&
            (sdist == nullptr || std::tie(file.is_hashed, file.is_usable) >
                                     std::tie(sdist->is_hashed, sdist->is_usable))) {
            sdist = &file;
        }
    }
    // A list that has the hashes of wheels alone lets no installer build.
    if (sdist != nullptr && !(sdist->is_other && release.comes_as_wheel)) {
        release.sdist = sdist->url;
    }
    return release;
}

}  // namespace pyext::sources
