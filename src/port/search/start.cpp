#include "port/search/start.hpp"

#include <algorithm>
#include <ranges>

#include "os/log.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

/// Null if the index has none.
const Release* release_listed(Catalog& catalog, const Listed& listed) {
    if (listed.kind == Listed::Kind::pin) {
        return catalog.find(listed.name, listed.versions);
    }
    const auto range = standards::SpecifierSet::parse(listed.versions);
    const Release* found = catalog.newest(listed.name, listed.versions);
    for (const Release& release : catalog.releases(listed.name) | std::views::reverse) {
        found = found == nullptr && range.contains(release.version.str()) ? &release : found;
    }
    return found;
}

/// Whether the index may have other files under that name than the input's author had.
bool contradicts_hashes(Catalog& catalog, const Listed& listed, const Release* release) {
    const Strings& given = listed.target.hashes;
    if (release == nullptr || std::ranges::none_of(given, [](const std::string& hash) {
            return hash.starts_with("sha256:");
        })) {
        return false;
    }
    return !catalog.has_any_of(*release, given);
}

void select_source(Search& search, const Listed& listed, Report& report) {
    const Availability found = search.wheels.of_source(listed.target);
    const Strings parts = text::split(path::basename(found.built), "-");
    if (!found.is_usable() || parts.size() < 5) {
        const std::string name = listed.name.empty() ? listed.target.label : listed.name;
        report.pins[name] = {.availability = found};
        report.obstacles.push_back({name, found.is_usable() ? "is no wheel's name" : found.cause});
        return;
    }
    const std::string name = standards::canonical_name(parts[0]);
    report.pins[name] = {.availability = found};
    search.selection.choices[name] = {.listed = &listed, .url = Url::of_file(found.built).str()};
}

void select_release(Search& search, Trials& trials, const Listed& listed, Report& report) {
    const Release* const release = release_listed(search.catalog, listed);
    Choice& choice = search.selection.choices[listed.name] = Choice::as_listed(listed);
    PinReport& pin = report.pins[listed.name];
    pin.version = release != nullptr ? release->version.str() : listed.versions;
    pin.availability = contradicts_hashes(search.catalog, listed, release)
                           ? Availability{.cause = "has none of its hashes in the index"}
                           : search.wheels.of(listed.name, release, Effort::for_pin);
    const Availability& found = pin.availability;
    if (found.is_usable()) {
        choice.is_exact = release->is_yanked || !release->version.local.empty();
        return;
    }
    const std::string cause = pin.version + " " + found.cause;
    // What an index has instead of a missing release may be somebody else's.
    const bool is_missing = found.kind == Availability::Kind::not_found;
    const Release* const later =
        is_missing ? nullptr
                   : trials.lowest_installable(listed.name, pin.version,
                                               found.kind == Availability::Kind::not_tried);
    if (later != nullptr) {
        move_to(search, listed.name, *later, cause);
    } else {
        choice.is_dropped = true;
        report.obstacles.push_back(
            {listed.name,
             std::string(text::lstrip(cause)) + (is_missing ? "" : "; no later release installs")});
    }
}

/// uv ignores an upper bound in Requires-Python, and pip does not.
bool exclude_other_pythons(Search& search, const std::string& name, const Resolved& package) {
    const Release* const chosen =
        package.url.empty() ? search.catalog.find(name, package.version) : nullptr;
    if (chosen == nullptr || chosen->is_for_python) {
        return false;
    }
    for (const Release& release : search.catalog.releases(name)) {
        if (!release.is_for_python) {
            search.selection.constraints.push_back(name + "!=" + release.version.str());
        }
    }
    return true;
}

/// uv knows nothing of a list's `--no-binary`, and may have chosen a release for its wheel.
bool exclude_barred(Search& search, const std::string& name, const Resolved& package) {
    const Release* const chosen =
        package.url.empty() ? search.catalog.find(name, package.version) : nullptr;
    const std::string line = name + "!=" + package.version;
    if (chosen == nullptr || !chosen->has_barred_file ||
        text::is_among(line, search.selection.constraints) ||
        search.wheels.of(name, chosen, Effort::unlimited).is_usable()) {
        return false;
    }
    search.selection.constraints.push_back(line);
    return true;
}

/// Has uv try the releases that it has passed over: those with a wheel, or else those without.
void build_for_passed_over(Search& search, Trials& trials, const std::string& name,
                           const Resolved& package, bool have_wheels) {
    const auto chosen = standards::Version::parse(package.version);
    Candidates lower = search.candidates(name, search.selection.find(name)->floor, Direction::up);
    std::erase_if(lower, [&](const Release* release) {
        return release->version >= chosen || release->wheel.empty() == have_wheels;
    });
    const auto fit = [&](const Release& release) {
        Demands demands = search.selection.demands();
        if (!have_wheels && !(search.resolver.would_allow(demands, name, release) &&
                              trials.is_installable(name, release))) {
            return Fit::too_near;
        }
        demands.constraints.push_back(name + "==" + release.version.str());
        return search.resolver.resolve(demands).conflict.empty() ? Fit::works : Fit::too_near;
    };
    if (!lower.empty() && fit(*lower.back()) == Fit::works) {
        lower.pop_back();
        static_cast<void>(nearest_working(lower, fit));
    }
}

/// uv raises a pin past all that lacks a wheel, or has a dependency without one. Those may build.
bool build_for_raised(Search& search, Trials& trials, const std::string& name,
                      const Resolved& package) {
    const Choice* const choice = search.selection.find(name);
    if (choice == nullptr || choice->floor.empty() || choice->is_dropped ||
        standards::Version::parse(choice->floor).public_part() ==
            standards::Version::parse(package.version).public_part()) {
        return false;
    }
    const std::size_t built = search.wheels.folders().size();
    const auto has_built = [&] { return search.wheels.folders().size() != built; };
    static_cast<void>(search.resolver.resolve({{name + choice->extras() + "==" + choice->floor}}));
    for (const bool have_wheels : {true, false}) {
        const std::string step = name + " " + package.version + (have_wheels ? "" : " sdists");
        if (!has_built() && search.passed_over.insert(step).second) {
            build_for_passed_over(search, trials, name, package, have_wheels);
        }
    }
    return has_built();
}

void require_all_chosen(const Selection& selection, const Resolution& resolution) {
    for (const auto& [name, choice] : selection.choices) {
        if (resolution.conflict.empty() && !choice.is_dropped &&
            !resolution.packages.contains(name)) {
            throw Error(ErrorKind::exec, "uv has left out " + text::quoted(name))
                .with_hint("one of uv's settings may exclude it");
        }
    }
}

}  // namespace

void move_to(Search& search, const std::string& package, const Release& release,
             const std::string& reason) {
    Choice& choice = search.selection.choices[package];
    choice.floor = release.version.str();
    choice.is_exact = false;
    choice.reasons.push_back(reason);
    log::info("pyext: " + text::printable(package + " moves to " + choice.floor + ": " + reason));
}

void select_listed(Search& search, Trials& trials, const Input& input, Report& report) {
    Strings names;
    for (const Listed& listed : input.packages) {
        names.resize(names.size() + (listed.kind == Listed::Kind::source ? 0 : 1), listed.name);
    }
    search.catalog.load(names);
    Wheels::Releases releases;
    for (const Listed& listed : input.packages) {
        const Release* const release =
            listed.kind == Listed::Kind::source ? nullptr : release_listed(search.catalog, listed);
        if (release != nullptr && !contradicts_hashes(search.catalog, listed, release)) {
            releases.emplace_back(listed.name, release);
        }
    }
    search.wheels.prepare(releases, Effort::for_pin);
    for (const Listed& listed : input.packages) {
        listed.kind == Listed::Kind::source ? select_source(search, listed, report)
                                            : select_release(search, trials, listed, report);
    }
    for (const Listed& listed : input.constraints) {
        if (listed.kind == Listed::Kind::range) {
            search.selection.constraints.push_back(listed.name + listed.versions);
        }
    }
}

Resolution resolve_selection(Search& search, Trials& trials, const Input& input, Report& report) {
    while (true) {
        Resolution resolution = search.resolver.resolve(search.selection.demands());
        Strings names;
        for (const auto& [name, package] : resolution.packages) {
            names.resize(names.size() + (package.url.empty() ? 1 : 0), name);
        }
        search.catalog.load(names);
        bool has_changed = false;
        for (const auto& [name, package] : resolution.packages) {
            const Listed* const constraint = input.constraint_on(name);
            if (constraint != nullptr && constraint->kind == Listed::Kind::pin &&
                search.selection.find(name) == nullptr) {
                select_release(search, trials, *constraint, report);
                has_changed = true;
            }
            has_changed |= exclude_other_pythons(search, name, package);
            has_changed |= exclude_barred(search, name, package);
        }
        for (const auto& [name, package] : resolution.packages) {
            // One new wheel may bring several pins down again.
            has_changed = has_changed || build_for_raised(search, trials, name, package);
        }
        if (!has_changed) {
            require_all_chosen(search.selection, resolution);
            return resolution;
        }
    }
}

}  // namespace pyext::port
