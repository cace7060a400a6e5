#include "port/search/changes.hpp"

#include <algorithm>
#include <ranges>

#include "os/path.hpp"
#include "os/url.hpp"
#include "sources/installer_settings.hpp"

namespace pyext::port {
namespace {

Strings sha256_hashes_of(const Listed& listed) {
    Strings hashes;
    std::ranges::copy_if(listed.target.hashes, std::back_inserter(hashes),
                         [](const std::string& hash) { return hash.starts_with("sha256:"); });
    return hashes;
}

class ChangeList {
public:
    ChangeList(Search& search, const Input& input)
        : search_(search), input_(input), chosen_(search.resolution), is_complete_(is_complete()) {}

    /// Nothing if the input's line, or its silence, still gives the release that was checked.
    std::optional<Change> change_of(const std::string& name) {
        const Choice* const choice = search_.selection.find(name);
        const std::string version = chosen_.version_of(name);
        if (choice == nullptr) {
            const std::string reason = reason_to_add(name);
            return reason.empty() ? std::nullopt : std::optional(Change{name, "", version, reason});
        }
        Strings reasons = choice->reasons;
        if (!choice->floor.empty() && standards::Version::parse(choice->floor).public_part() !=
                                          standards::Version::parse(version).public_part()) {
            reasons.push_back(reason_it_was_forced(name, choice->floor));
        }
        if (const std::string reason =
                reasons.empty() && choice->floats() ? reason_to_hold(name) : "";
            !reason.empty()) {
            reasons.push_back(reason);
        }
        if (reasons.empty() || choice->is_dropped) {
            return std::nullopt;
        }
        reasons.erase(reasons.begin() + 1, reasons.end() - (reasons.size() > 1 ? 1 : 0));
        const std::string from = choice->listed == nullptr ? "" : choice->listed->versions;
        return Change{name, from.empty() && choice->listed != nullptr ? "*" : from, version,
                      text::join(reasons, "; ")};
    }

    [[nodiscard]] bool wants_hashes() const {
        // An installer takes no list in which only some lines have hashes.
        const auto lacks_hash = [](const Listed& listed) {
            return listed.kind == Listed::Kind::source && sha256_hashes_of(listed).empty();
        };
        return input_.has_hashes() &&
               (!input_.is_lock || std::ranges::none_of(input_.packages, lacks_hash));
    }

    NewPin new_pin(const std::string& name) {
        const Release* const release = search_.catalog.find(name, chosen_.version_of(name));
        return {chosen_.version_of(name), wants_hashes() && release != nullptr
                                              ? search_.catalog.hashes_of(*release)
                                              : Strings()};
    }

    /// Old hashes may cover only the old Python's wheel.
    bool needs_fresh_hashes(const Listed& listed) {
        const std::string version = chosen_.version_of(listed.name);
        if (!wants_hashes() || listed.kind == Listed::Kind::source || version.empty()) {
            return false;
        }
        const Release* const release = search_.catalog.find(listed.name, version);
        return release != nullptr &&
               !text::is_among(search_.catalog.hash_of_choice(*release), listed.target.hashes);
    }

private:
    /// Whether the input lists all that its packages need, as `pip freeze` does.
    [[nodiscard]] bool is_complete() const {
        const auto is_kept = [&](const std::string& name) {
            return !is_newer(name, search_.selection, chosen_);
        };
        bool has_indirect_pin = false;
        for (const auto& [name, package] : chosen_.packages) {
            const bool is_listed = !search_.selection.pin_of(name).empty();
            has_indirect_pin |= is_listed && !package.needed_by.empty();
            if (!is_listed && !text::is_among(name, {"pip", "setuptools", "wheel"}) &&
                std::ranges::any_of(package.needed_by, is_kept)) {
                return input_.is_lock || input_.has_hashes();
            }
        }
        return has_indirect_pin || input_.is_lock || input_.has_hashes();
    }

    std::string reason_to_add(const std::string& name) {
        const Resolved& package = chosen_.packages.at(name);
        const auto newer = std::ranges::find_if(package.needed_by, [&](const std::string& other) {
            return is_newer(other, search_.selection, chosen_);
        });
        if (is_complete_ && !package.needed_by.empty() &&
            (newer != package.needed_by.end() || wants_hashes())) {
            const std::string& other =
                newer != package.needed_by.end() ? *newer : package.needed_by[0];
            return other + " " + chosen_.version_of(other) + " needs it";
        }
        return reason_to_hold(name);
    }

    /// Whether all that names the package, which floats, allows that release.
    [[nodiscard]] bool is_allowed(const std::string& name, const std::string& version) const {
        const auto refuses = [&](const Listed& listed) {
            return listed.name == name && listed.kind == Listed::Kind::range &&
                   !standards::SpecifierSet::parse(listed.versions).contains(version);
        };
        return std::ranges::none_of(input_.packages, refuses) &&
               std::ranges::none_of(input_.constraints, refuses) &&
               std::ranges::all_of(chosen_.packages.at(name).needed_by, [&](const auto& other) {
                   return requirement_against(other, name, version).empty();
               });
    }

    /// Why an installer might take a later release than was checked; else empty.
    std::string reason_to_hold(const std::string& name) {
        const Resolved& package = chosen_.packages.at(name);
        const sources::ReleasePolicy policy = search_.catalog.policy_for(name);
        if (!package.url.empty()) {
            return "";
        }
        const auto chosen = standards::Version::parse(package.version);
        const bool takes_sdists =
            !policy.prefers_wheels ||
            !search_.wheels.built_for(name, search_.catalog.find(name, package.version)).empty();
        for (const Release& release : search_.catalog.releases(name) | std::views::reverse) {
            const std::string version = release.version.str();
            if (release.version <= chosen || release.is_yanked ||
                (release.version.is_prerelease() && policy.takes_prereleases != true) ||
                !is_allowed(name, version)) {
                continue;
            }
            if (!release.is_for_python &&
                text::is_among(name + "!=" + version, search_.selection.constraints)) {
                return version + " requires Python " + release.requires_python;
            }
            const Availability* const found = search_.wheels.known(name, &release);
            if (takes_sdists && release.is_available() && release.wheel.empty() &&
                (found == nullptr || !found->is_usable())) {
                return version + " " +
                       (found == nullptr ? "has no wheel, and was not checked" : found->cause);
            }
        }
        return "";
    }

    /// The requirement of `other` that does not allow that release of `name`; else empty.
    [[nodiscard]] std::string requirement_against(const std::string& other, const std::string& name,
                                                  const std::string& version) const {
        const auto found = search_.installed.packages.find(other);
        std::string strictest;
        for (const std::string& line :
             found == search_.installed.packages.end() ? Strings() : found->second.requirements) {
            try {
                const auto requirement = standards::Requirement::parse(line);
                // Of those with markers, one that refuses the chosen release does not apply.
                if (sources::package_named_by(line) == name &&
                    !requirement.specifier.contains(version) &&
                    requirement.specifier.contains(chosen_.version_of(name))) {
                    strictest = name + requirement.specifier.str();
                }
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): uv reads more than is valid.
            }
        }
        return strictest;
    }

    std::string reason_it_was_forced(const std::string& name, const std::string& floor) {
        // Of several lower bounds, the highest explains the release.
        const Candidates below =
            search_.candidates(name, chosen_.version_of(name), Direction::down);
        for (const std::string& refused :
             {below.empty() ? floor : below[0]->version.str(), floor}) {
            for (const std::string& other : chosen_.packages.at(name).needed_by) {
                if (const std::string line = requirement_against(other, name, refused);
                    !line.empty() && !requirement_against(other, name, floor).empty()) {
                    return other + " " + chosen_.version_of(other) + " needs " + line;
                }
            }
        }
        const std::string old = name + search_.selection.find(name)->extras() + "==" + floor;
        const Resolution alone = search_.resolver.resolve({{old}});
        for (const auto& [other, package] : alone.packages) {
            const std::string version = chosen_.version_of(other);
            if (other != name && !version.empty() && version != package.version &&
                !search_.resolver.resolve({{old, other + "==" + version}}).conflict.empty()) {
                return floor + " does not allow " + other + " " + version;
            }
        }
        return alone.conflict.empty() ? floor + " does not go with the other changes"
                                      : floor + " cannot be installed: " + alone.conflict;
    }

    Search& search_;
    const Input& input_;
    const Resolution& chosen_;
    bool is_complete_;
};

std::string line_for_source(const Listed& listed) {
    const sources::Target& target = listed.target;
    if (target.kind == sources::Target::Kind::unsupported) {
        return "# " + text::printable(target.label + " cannot be used: " + target.source);
    }
    const bool is_url = text::contains(target.source, "://");
    if (!is_url && target.subdirectory.empty()) {
        return path::join(".", path::relative(target.source));
    }
    Url url = is_url ? Url(target.source) : Url::of_file(path::absolute(target.source));
    if (!target.subdirectory.empty() && url.parameter("subdirectory").empty()) {
        url.fragment += (url.fragment.empty() ? "#" : "&") +
                        ("subdirectory=" + Url::encode(target.subdirectory));
    }
    return listed.name + " @ " + url.str();
}

}  // namespace

void describe_changes(Search& search, const Input& input, const std::string& output,
                      Report& report) {
    ChangeList list(search, input);
    NewPins pins;
    bool keeps_constraints = true;
    for (const auto& [name, package] : search.resolution.packages) {
        report.installed[name] = package.version;
        const Release* const release =
            package.url.empty() ? search.catalog.find(name, package.version) : nullptr;
        const auto pin = report.pins.find(name);
        if (release != nullptr ? release->wheel.empty()
                               : pin != report.pins.end() &&
                                     pin->second.availability.kind != Availability::Kind::wheel) {
            report.built.push_back(name);
        }
        if (const auto change = list.change_of(name)) {
            report.changes.push_back(*change);
            (pins[name] = list.new_pin(name)).comment = text::printable(change->reason);
            const Listed* const constraint = input.constraint_on(name);
            keeps_constraints &= constraint == nullptr || constraint->kind != Listed::Kind::pin;
        }
    }
    for (const Listed& listed : input.packages) {
        const bool is_resolved = !search.resolution.version_of(listed.name).empty();
        const Strings hashes = list.wants_hashes() ? sha256_hashes_of(listed) : Strings();
        if (input.is_lock && listed.kind == Listed::Kind::source) {
            pins[listed.name] = {.hashes = hashes, .line = line_for_source(listed)};
        } else if (input.is_lock && !is_resolved) {
            pins[listed.name] = {listed.versions, hashes};
        } else if (input.is_lock || list.needs_fresh_hashes(listed)) {
            pins.try_emplace(listed.name, list.new_pin(listed.name));
        }
    }
    for (const Listed& listed : input.constraints) {
        if (!keeps_constraints && report.installed.contains(listed.name)) {
            pins.try_emplace(listed.name, list.new_pin(listed.name));
        }
    }
    const Revision revision = input.text.revised(pins, keeps_constraints, path::dirname(output));
    report.requirements = new_text(revision, input.text.has_crlf());
    report.diff = input.is_lock ? as_diff(revision, "/dev/null", "requirements.txt")
                                : as_diff(revision, input.file, output);
}

}  // namespace pyext::port
