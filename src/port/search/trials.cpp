#include "port/search/trials.hpp"

#include <algorithm>

#include "port/checking/removed_names.hpp"
#include "sources/installer_settings.hpp"

namespace pyext::port {
namespace {

constexpr int most_trials = 500;

}  // namespace

Strings Search::newer_in(const Resolution& chosen) const {
    Strings names;
    for (const auto& [name, package] : chosen.packages) {
        names.resize(names.size() + (is_newer(name, selection, chosen) ? 1 : 0), name);
    }
    return names;
}

Candidates Search::candidates(const std::string& package, const std::string& version,
                              Direction direction) {
    const auto present = standards::Version::parse(version);
    const Choice* const choice = selection.find(package);
    const bool is_up = direction == Direction::up;
    const auto range =
        standards::SpecifierSet::parse(is_up || choice == nullptr ? "" : choice->range);
    Candidates found;
    for (const Release& release : catalog.releases(package)) {
        if (release.is_offered() && release.version.local.empty() &&
            (is_up ? release.version > present : release.version < present) &&
            range.contains(release.version.str())) {
            found.insert(is_up ? found.end() : found.begin(), &release);
        }
    }
    return found;
}

bool Trials::are_used_up() const { return count_ >= most_trials; }

bool Trials::is_installable(const std::string& package, const Release& release) {
    if (release.wheel.empty() && large_.contains(package)) {
        return false;
    }
    const Availability& found = search_.wheels.of(package, &release, Effort::for_candidate);
    if (found.kind == Availability::Kind::not_tried) {
        large_.insert(package);
    }
    return found.is_usable();
}

const Release* Trials::lowest_installable(const std::string& package, const std::string& version,
                                          bool is_large) {
    if (is_large) {
        large_.insert(package);
    }
    Candidates sdists = search_.candidates(package, version, Direction::up);
    const auto first_wheel =
        std::ranges::find_if(sdists, [](const Release* each) { return !each->wheel.empty(); });
    const Release* best = first_wheel == sdists.end() ? nullptr : *first_wheel;
    sdists.erase(first_wheel, sdists.end());
    // Support for a Python mostly comes with its first wheel, which this one build then shows.
    if (best != nullptr && !sdists.empty()) {
        if (!is_installable(package, *sdists.back())) {
            return best;
        }
        best = sdists.back();
        sdists.pop_back();
    }
    const Release* const lower = nearest_working(sdists, [&](const Release& release) {
        return is_installable(package, release) ? Fit::works : Fit::too_near;
    });
    return lower != nullptr ? lower : best;
}

std::string Trials::backport_for(const Finding& finding) {
    std::string line = finding.owner.empty() ? "" : backport_of(finding.name, search_.minor);
    if (line.empty()) {
        return "";
    }
    const std::string name = sources::package_named_by(line);
    const std::string range = line.substr(name.size());
    const Choice* const choice = search_.selection.find(name);
    if (choice != nullptr && (!choice->floats() || text::contains(choice->range, range))) {
        return "";
    }
    const Release* const release = search_.catalog.newest(name, range);
    return search_.wheels.of(name, release, Effort::for_pin).is_usable() ? line : "";
}

std::optional<Findings> Trials::findings_with(const std::string& package, const Release& release,
                                              const Strings& others) {
    ++count_;
    show_progress("trying " + package + " " + release.version.str());
    Strings roots = {package};
    Strings reached;  // A package outside the trial may have forced one of these above its floor.
    for (const std::string& name : others) {
        if (search_.resolution.packages.contains(name) && !text::is_among(name, roots)) {
            roots.push_back(name);
            const Choice* const choice = search_.selection.find(name);
            const std::string version = search_.resolution.version_of(name);
            if (choice != nullptr && !choice->floor.empty() && choice->floor != version) {
                reached.push_back(name + ">=" + std::string(text::partition(version, "+").before));
            }
        }
    }
    std::set<std::string> wanted = search_.resolution.closure_of(roots);
    std::set<std::string> backports;
    while (true) {
        Demands demands = search_.selection.demands(package, release.version.str(), wanted);
        demands.highest.insert(demands.highest.end(), backports.begin(), backports.end());
        extend(demands.constraints, reached);
        const Resolution resolution = search_.resolver.resolve(demands);
        if (!resolution.conflict.empty()) {
            return std::nullopt;
        }
        Findings findings =
            search_.checker.inspect(resolution, roots, search_.newer_in(resolution)).findings;
        // What the whole set has, or will get, must not count against this release.
        const std::size_t known = wanted.size() + backports.size();
        for (const Finding& finding : findings) {
            const std::string undeclared = search_.installed.owner_of(finding.name);
            if (const std::string line = backport_for(finding); !line.empty()) {
                backports.insert(line);
            } else if (!undeclared.empty() && !resolution.packages.contains(undeclared)) {
                wanted.merge(search_.resolution.closure_of({undeclared}));
            }
        }
        if (wanted.size() + backports.size() == known) {
            return findings;
        }
    }
}

bool Trials::is_lasting(const Finding& finding) {
    if (finding.kind != Finding::Kind::use) {
        return false;
    }
    const std::string& package = finding.owner;
    const Choice* const choice = search_.selection.find(package);
    if (choice != nullptr && !choice->url.empty()) {
        return false;
    }
    const Release* const newest = search_.catalog.newest(package);
    const auto [entry, is_new] = lasting_.try_emplace(package + " " + finding.provider);
    if (is_new && newest != nullptr && is_installable(package, *newest)) {
        for (const Finding& each :
             findings_with(package, *newest, {finding.provider}).value_or(Findings())) {
            entry->second.insert(each.signature());
        }
    }
    return entry->second.contains(finding.signature());
}

Fit Trials::fit_of(const Suspect& suspect, const Release& release, const Finding& finding,
                   const Findings& present, std::string& objection) {
    const bool is_up = suspect.direction == Direction::up;
    const auto is_in = [](const Findings& findings, const Finding& one) {
        return std::ranges::count(findings, one.signature(), &Finding::signature) != 0;
    };
    if (!is_installable(suspect.package, release)) {
        const Availability* const found = search_.wheels.known(suspect.package, &release);
        objection = found != nullptr ? found->cause : "has no wheel, and is large to build";
        return is_up ? Fit::too_near : Fit::too_far;
    }
    const auto findings =
        findings_with(suspect.package, release, {finding.package, finding.provider});
    if (!findings) {
        objection = "does not go with the other packages";
        return is_up ? Fit::unclear : Fit::too_far;
    }
    if (is_in(*findings, finding)) {
        return Fit::too_near;
    }
    const auto speaks_against = [&](const Finding& other) {
        if (other.is_unchecked) {
            return false;
        }
        if (other.owner == suspect.package) {
            // An old provider is for a later round to raise.
            return (other.provider.empty() ||
                    is_newer(other.provider, search_.selection, search_.resolution)) &&
                   !is_lasting(other);
        }
        // The import may now fail even earlier.
        return (suspect.package != finding.owner || finding.is_refusal) &&
               other.provider == suspect.package && other.kind == Finding::Kind::import;
    };
    Findings faults;
    std::ranges::copy_if(*findings, std::back_inserter(faults), speaks_against);
    if (!faults.empty()) {
        const Finding& first = faults.front();
        objection = (first.owner == suspect.package ? "" : "breaks " + first.owner + ", which ") +
                    first.description(search_.minor);
        // A fault that was there from the start is in all the releases between.
        const bool is_old = std::ranges::any_of(faults, std::bind_front(is_in, present));
        return !is_up ? Fit::too_far : is_old ? Fit::too_near : Fit::unclear;
    }
    return finding.kind == Finding::Kind::test ? fit_in_test(suspect, release, finding)
                                               : Fit::works;
}

Fit Trials::fit_in_test(const Suspect& suspect, const Release& release, const Finding& finding) {
    std::set<std::string> all;
    for (const auto& [name, choice] : search_.selection.choices) {
        all.insert(name);
    }
    const Resolution resolution = search_.resolver.resolve(
        search_.selection.demands(suspect.package, release.version.str(), all));
    if (!resolution.conflict.empty()) {
        return Fit::too_far;
    }
    const TestRun run = test_(resolution);
    return std::ranges::count(run.findings, finding.signature(), &Finding::signature) == 0
               ? Fit::works
               : Fit::too_near;
}

std::string Trials::ceiling_for(const Finding& finding) {
    const std::string& package = finding.provider;
    const std::string floor = search_.selection.find(package)->floor;
    Candidates lower =
        search_.candidates(package, search_.resolution.version_of(package), Direction::down);
    std::erase_if(lower, [&](const Release* release) {
        return release->version <= standards::Version::parse(floor);
    });
    const Release* const highest = nearest_working(lower, [&](const Release& release) {
        const auto findings = !are_used_up() && is_installable(package, release)
                                  ? findings_with(package, release, {finding.package})
                                  : std::nullopt;
        if (findings &&
            std::ranges::count(*findings, finding.signature(), &Finding::signature) != 0) {
            return Fit::too_near;
        }
        return findings && std::ranges::none_of(*findings, &Finding::is_failed_import)
                   ? Fit::works
                   : Fit::too_far;
    });
    return highest != nullptr ? highest->version.str() : floor;
}

Trials::Mending Trials::nearest_mending(const Suspect& suspect, const Finding& finding,
                                        const Findings& present) {
    const std::string version = search_.resolution.version_of(suspect.package);
    if (version.empty()) {
        return {};
    }
    const Candidates all = search_.candidates(suspect.package, version, suspect.direction);
    const auto wheel =
        std::ranges::find_if(all, [](const Release* each) { return !each->wheel.empty(); });
    std::map<const Release*, std::string> objections;
    const auto fit = [&](const Release& release) {
        const Fit found = are_used_up()
                              ? Fit::too_far
                              : fit_of(suspect, release, finding, present, objections[&release]);
        // An sdist that does not build says nothing of the wheels before it.
        const bool is_gap =
            found == Fit::too_near && wheel != all.end() && (*wheel)->version < release.version &&
            suspect.direction == Direction::up && !is_installable(suspect.package, release);
        return is_gap ? Fit::unclear : found;
    };
    // Most refusals are for want of a configuration, and are the same in every release.
    if (finding.is_refusal && !all.empty() && fit(*all.back()) == Fit::too_near &&
        objections[all.back()].empty()) {
        return {};
    }
    const Release* const release = nearest_working(all, fit);
    if (release == nullptr || release == all.front()) {
        return {release};
    }
    const Release* const before = *std::prev(std::ranges::find(all, release));
    const std::string& objection = objections[before];
    return {release, objection.empty() ? "" : before->version.str() + " " + objection};
}

}  // namespace pyext::port
