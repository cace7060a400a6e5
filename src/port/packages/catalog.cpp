#include "port/packages/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "os/parallel.hpp"
#include "os/sha256.hpp"
#include "os/url.hpp"
#include "sources/fetch.hpp"

namespace pyext::port {
namespace {

constexpr unsigned most_connections = 8;

/// `listing` is the output of `_fetch.py links`.
std::vector<Release> releases_in(const std::string& listing, const sources::ReleasePolicy& policy) {
    std::map<standards::Version, Release> found;
    const Strings lines = text::split(listing, "\n");
    for (const std::string& line : lines) {
        const Strings fields = text::split(line, "\t");
        const auto version =
            fields.size() >= 5 ? standards::Version::try_parse(fields[0]) : std::nullopt;
        if (!version) {
            continue;
        }
        Release& release = found.try_emplace(*version, Release{*version}).first->second;
        release.files.push_back(fields[4]);
        release.is_yanked = release.is_yanked && !fields[2].empty();
        if (release.requires_python.empty() && !fields[3].empty()) {
            release.requires_python = fields[3];
            release.is_for_python = release.allows_python(lines.front());
        }
        std::string& first = fields[1] == "sdist" ? release.sdist : release.wheel;
        if (fields[1] != "foreign" && policy.takes_only_wheels == (fields[1] == "sdist")) {
            release.has_barred_file = true;
        } else if (fields[1] != "foreign" && first.empty()) {
            first = fields[4];
        }
    }
    std::vector<Release> releases;
    std::ranges::move(found | std::views::values, std::back_inserter(releases));
    return releases;
}

}  // namespace

bool Release::allows_python(const std::string& python) const try {
    return standards::SpecifierSet::parse(requires_python).contains(python);
} catch (const Error&) {
    return true;  // As installers do.
}

bool Release::is_available() const {
    return is_for_python && !is_yanked && !(wheel.empty() && sdist.empty());
}

bool Release::is_offered() const { return is_available() && !version.is_prerelease(); }

sources::ReleasePolicy Catalog::policy_for(const std::string& package) const {
    const sources::Installer& installer = context_.installer;
    return {installer.settings(), installer.indexes().is_uv, context_.release_options, package};
}

void Catalog::load(const Strings& packages) {
    Strings unknown;
    std::ranges::copy_if(packages, std::back_inserter(unknown), [&](const std::string& name) {
        return context_.memo.find({"files", name}) == nullptr;
    });
    if (unknown.empty()) {
        return;
    }
    const std::string indexes = context_.installer.indexes().description();
    if (releases_.empty()) {
        show_progress(fmt::format("looking up the releases in {}", indexes));
    }
    Strings listings(unknown.size());
    os::parallel_for(unknown.size(), 1, most_connections, [&](std::size_t index) {
        listings[index] = context_.installer.list_links(unknown[index]);
    });
    for (std::size_t index = 0; index < unknown.size(); ++index) {
        context_.memo.note({"files", unknown[index]}, {listings[index]});
    }
}

const std::vector<Release>& Catalog::releases(const std::string& package) {
    if (!releases_.contains(package)) {
        load({package});
        releases_[package] =
            releases_in(context_.memo.find({"files", package})->at(0), policy_for(package));
    }
    return releases_.at(package);
}

const Release* Catalog::find(const std::string& package, const std::string& version) {
    const auto wanted = standards::Version::parse(version);
    const Release* found = nullptr;
    for (const Release& release : releases(package)) {
        if (release.version == wanted) {
            return &release;
        }
        found = !release.version.local.empty() && release.version.public_part() == wanted ? &release
                                                                                          : found;
    }
    return found;
}

const Release* Catalog::newest(const std::string& package, const std::string& range) {
    const auto allowed = standards::SpecifierSet::parse(range);
    const sources::ReleasePolicy policy = policy_for(package);
    const Release* first = nullptr;
    for (const Release& release : releases(package) | std::views::reverse) {
        if ((policy.takes_prereleases == true ? release.is_available() : release.is_offered()) &&
            allowed.contains(release.version.str())) {
            if (!policy.prefers_wheels || !release.wheel.empty()) {
                return &release;
            }
            first = first == nullptr ? &release : first;
        }
    }
    return first;
}

std::string Catalog::hash_of(const std::string& url) {
    if (const std::string given = Url(url).parameter("sha256"); !given.empty()) {
        return "sha256:" + text::lower(given);
    }
    const auto download = [&]() -> Strings {
        const std::string file = sources::fetch_url(context_.installer, context_.kept, url);
        return {"sha256:" + os::to_hex(os::sha256_of_file(file))};
    };
    return context_.memo.recall({"hash", url}, download).at(0);
}

Strings Catalog::hashes_of(const Release& release) {
    std::set<std::string> hashes;
    for (const std::string& url : release.files) {
        if (!Url(url).parameter("sha256").empty() || url == release.wheel || url == release.sdist) {
            hashes.insert(hash_of(url));
        }
    }
    return {hashes.begin(), hashes.end()};
}

bool Catalog::has_any_of(const Release& release, const Strings& hashes) {
    const auto is_given = [&](const std::string& hash) {
        return std::ranges::count(hashes, hash, text::lower) != 0;
    };
    return std::ranges::any_of(hashes_of(release), is_given) ||
           std::ranges::any_of(release.files,
                               [&](const std::string& url) { return is_given(hash_of(url)); });
}

std::string Catalog::hash_of_choice(const Release& release) {
    return hash_of(release.wheel.empty() ? release.sdist : release.wheel);
}

}  // namespace pyext::port
