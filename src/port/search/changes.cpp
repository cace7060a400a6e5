#include "port/search/changes.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "sources/installer_settings.hpp"

namespace pyext::port {
namespace {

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
        return input_.has_hashes() &&
               (!input_.is_lock ||
                std::ranges::count(input_.packages, Listed::Kind::source, &Listed::kind) == 0);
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
        const Release* const newest = search_.catalog.newest(name);
        const auto version = standards::Version::parse(package.version);
        const auto excludes_newest = [&](const std::string& other) {
            return !requirement_against(other, name, newest->version.str()).empty();
        };
        const bool is_passed_over = newest != nullptr && newest->wheel.empty() &&
                                    newest->version > version &&
                                    std::ranges::none_of(package.needed_by, excludes_newest);
        return is_passed_over ? newest->version.str() + " has no wheel, and was not checked" : "";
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
        for (const std::string& other : chosen_.packages.at(name).needed_by) {
            if (const std::string line = requirement_against(other, name, floor); !line.empty()) {
                return other + " " + chosen_.version_of(other) + " needs " + line;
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
    const std::string& place = listed.target.source;
    return text::contains(place, "://") ? listed.name + " @ " + place
                                        : path::join(".", path::relative(place));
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
        if (release != nullptr && release->wheel.empty()) {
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
        if (input.is_lock && listed.kind == Listed::Kind::source) {
            pins[listed.name] = {.line = line_for_source(listed)};
        } else if (input.is_lock && !is_resolved) {
            pins[listed.name] = {listed.versions, listed.target.hashes};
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
