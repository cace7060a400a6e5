#include "port/search/rounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/log.hpp"
#include "port/checking/removed_names.hpp"
#include "port/search/start.hpp"

namespace pyext::port {
namespace {

constexpr int most_rounds = 60;
constexpr std::size_t shown_test_lines = 25;

Strings names_in(const Resolution& resolution) {
    Strings names;
    for (const auto& [name, package] : resolution.packages) {
        names.push_back(name);
    }
    return names;
}

std::string end_of(const std::string& output) {
    Strings lines = text::splitlines(text::strip(output));
    lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(
                                                 std::min(lines.size(), shown_test_lines)));
    return text::join(lines, "\n");
}

void add_once(std::vector<Remark>& remarks, Remark remark) {
    if (std::ranges::none_of(remarks, [&](const Remark& other) {
            return other.package == remark.package && other.message == remark.message;
        })) {
        remarks.push_back(std::move(remark));
    }
}

}  // namespace

Rounds::Rounds(Search& search, const Input& input, const PortRequest& request, Report& report)
    : search_(search),
      input_(input),
      request_(request),
      report_(report),
      trials_(search, std::bind_front(&Rounds::run_test, this)) {}

std::string Rounds::key_of(const Finding& finding) const {
    return finding.signature() + " " + search_.resolution.version_of(finding.owner);
}

std::string Rounds::sentence_for(const Finding& finding, const std::string& subject) const {
    const std::string start =
        finding.owner.empty() ? "the application"
        : finding.owner == subject
            ? search_.resolution.version_of(subject)
            : finding.owner + " " + search_.resolution.version_of(finding.owner);
    return start + " " + finding.description(search_.minor);
}

bool Rounds::adopt_or_restore(Selection earlier, const Finding& finding, const std::string& package,
                              const std::string& other) {
    Resolution resolution = resolve_selection(search_, trials_, input_, report_);
    if (!resolution.conflict.empty()) {
        log::info("pyext: that does not go with the other packages");
        search_.selection = std::move(earlier);
        hopeless_[key_of(finding)] = resolution.conflict;
        return false;
    }
    for (const auto& [name, package] : resolution.packages) {
        if (package.version != search_.resolution.version_of(name)) {
            doubtful_.insert(name);
        }
    }
    Choice& choice = search_.selection.choices.at(package);
    const Choice* const before = earlier.find(package);
    // Two moves for each other's sake would otherwise be taken back and made again without end.
    const std::string move = text::join({package, choice.floor, key_of(finding)}, " ");
    const bool is_final = !choice.floats() && !moves_.insert(move).second;
    choice.needed_for = {is_final ? "" : other, resolution.version_of(other)};
    choice.before = before == nullptr ? nullptr : std::make_shared<const Choice>(*before);
    search_.resolution = std::move(resolution);
    return true;
}

bool Rounds::add_backport(const Finding& finding, const std::string& line) {
    Selection earlier = search_.selection;
    const std::string name = sources::package_named_by(line);
    const std::string range = line.substr(name.size());
    Choice& choice = search_.selection.choices[name];
    choice.range += (choice.range.empty() || range.empty() ? "" : ",") + range;
    choice.reasons = {sentence_for(finding, name)};
    log::info("pyext: " + text::printable("adding " + line + ": " + choice.reasons.front()));
    return adopt_or_restore(std::move(earlier), finding, name, finding.owner);
}

bool Rounds::try_moving(const Suspect& suspect, const Finding& finding) {
    const auto [release, objection] = trials_.nearest_mending(suspect, finding, left_);
    if (release == nullptr) {
        return false;
    }
    Selection earlier = search_.selection;
    const std::string& name = suspect.package;
    const bool is_held = suspect.direction == Direction::down;
    Choice& choice = search_.selection.choices[name];
    const bool was_forced = choice.reasons.empty() && !choice.floor.empty() &&
                            is_newer(name, search_.selection, search_.resolution);
    const std::string lead = is_held      ? "held back, since "
                             : was_forced ? "other pins force it up, and "
                                          : "";
    move_to(search_, name, *release, lead + sentence_for(finding, name));
    choice.reasons.resize(choice.reasons.size() + (objection.empty() || is_held ? 0 : 1),
                          objection);
    choice.is_held = is_held;
    const bool is_for_caller = is_held && finding.owner == name && !finding.callers.empty();
    const std::string& other = is_for_caller ? finding.callers[0] : finding.owner;
    return adopt_or_restore(std::move(earlier), finding, name, other == name ? "" : other);
}

bool Rounds::mend(const Finding& finding) {
    if (const std::string line = trials_.backport_for(finding);
        !line.empty() && add_backport(finding, line)) {
        return true;
    }
    if (finding.kind == Finding::Kind::use && spared_.contains(finding.owner)) {
        return false;
    }
    std::vector<Suspect> suspects =
        suspects_of(finding, search_.selection, search_.resolution, search_.minor);
    if (trials_.is_lasting(finding)) {
        // Its package may have been given up before the provider dropped the name.
        std::erase_if(suspects, [&](const Suspect& suspect) {
            return suspect.package != finding.provider || suspect.direction != Direction::down;
        });
    }
    return std::ranges::any_of(
        suspects, [&](const Suspect& suspect) { return try_moving(suspect, finding); });
}

void Rounds::note_dependency(const Finding& finding, const Resolution& checked) {
    Strings kept;
    for (const auto& [name, pin] : report_.pins) {
        const bool is_raised =
            !search_.selection.pin_of(name).empty() && is_newer(name, search_.selection, checked);
        kept.resize(kept.size() + (is_raised ? 0 : 1), name);
    }
    if (!report_.pins.contains(finding.owner) && checked.closure_of(kept).contains(finding.owner)) {
        report_.needed_by_dependencies.push_back(finding.name);
    }
}

bool Rounds::is_outdated(const Finding& finding, const Resolution& checked) const {
    std::set<std::string> involved = {finding.owner, finding.provider};
    if (finding.kind == Finding::Kind::import) {
        involved.merge(checked.closure_of({finding.package}));
    }
    involved.insert(sources::package_named_by(backport_of(finding.name, search_.minor)));
    return std::ranges::any_of(involved, [&](const std::string& name) {
        return checked.version_of(name) != search_.resolution.version_of(name);
    });
}

bool Rounds::mend_all(Findings findings) {
    const Resolution checked = search_.resolution;
    // Dependencies go first, since mending them may mend the rest.
    std::map<std::string, std::size_t> weights;
    for (const Finding& finding : findings) {
        weights[finding.package] = checked.closure_of({finding.package}).size();
    }
    std::ranges::stable_sort(findings, {},
                             [&](const Finding& finding) { return weights.at(finding.package); });
    bool has_changed = false;
    for (const Finding& finding : findings) {
        const bool may_mend = !finding.is_unchecked || (finding.is_refusal && finding.is_doubt());
        if (!may_mend || hopeless_.contains(key_of(finding))) {
            continue;
        }
        doubtful_.insert(finding.package);
        if (is_outdated(finding, checked)) {
            continue;
        }
        const std::string key = key_of(finding);
        if (mend(finding)) {
            note_dependency(finding, checked);
            hopeless_.erase(key);
            has_changed = true;
        } else {
            hopeless_.try_emplace(key);
        }
    }
    return has_changed;
}

void Rounds::note_pins(const Strings& packages, const Findings& findings) {
    for (const std::string& name : packages) {
        const auto pin = report_.pins.find(name);
        const auto version = pin == report_.pins.end()
                                 ? std::nullopt
                                 : standards::Version::try_parse(pin->second.version);
        if (pin == report_.pins.end() ||
            (version &&
             version != standards::Version::parse(search_.resolution.version_of(name)))) {
            continue;
        }
        PinReport& known = pin->second;
        // What failed in another package may have been mended since.
        std::erase_if(known.findings, [&](const Finding& each) { return each.owner != name; });
        for (const Finding& finding : findings) {
            if (finding.package == name &&
                std::ranges::count(known.findings, finding.signature(), &Finding::signature) == 0) {
                known.findings.push_back(finding);
            }
        }
        const auto failure =
            std::ranges::find(known.findings, Finding::Kind::import, &Finding::kind);
        known.imports = failure == known.findings.end() ? std::optional(true)
                        : failure->is_unchecked         ? std::nullopt
                                                        : std::optional(false);
    }
}

bool Rounds::check(const Strings& packages) {
    show_progress(fmt::format("importing and reading {} of {} packages", packages.size(),
                              search_.resolution.packages.size()));
    Inspection inspection =
        search_.checker.inspect(search_.resolution, packages, search_.newer_in(search_.resolution));
    search_.installed = std::move(inspection.installed);
    note_pins(packages, inspection.findings);
    left_ = inspection.findings;
    doubtful_.clear();
    return mend_all(std::move(inspection.findings));
}

TestRun Rounds::run_test(const Resolution& resolution) {
    show_progress("running the test");
    if (request_.test_requirements.empty()) {
        return search_.checker.test(resolution, *request_.test);
    }
    const Resolution with_tools =
        search_.resolver.resolve({resolution.lines(), request_.test_requirements});
    return with_tools.conflict.empty()
               ? search_.checker.test(with_tools, *request_.test)
               : TestRun{1, "cannot install what --with names: " + with_tools.conflict};
}

bool Rounds::test() {
    const TestRun run = run_test(search_.resolution);
    *report_.test = {*request_.test, run.status, run.status == 0 ? "" : end_of(run.output)};
    left_.insert(left_.end(), run.findings.begin(), run.findings.end());
    return mend_all(run.findings);
}

void Rounds::report_finding(const Finding& finding) {
    const std::string conflict = hopeless_[key_of(finding)];
    const std::string sentence = sentence_for(finding, finding.owner);
    const std::string unchecked = finding.module + " was not checked: " + finding.message;
    const bool is_use = finding.kind == Finding::Kind::use;
    const Choice* const choice = search_.selection.find(finding.owner);
    const bool is_source = choice != nullptr && !choice->url.empty();
    // The test shows what the application needs, and gives an import its surroundings.
    const bool has_passed = report_.test && report_.test->status == 0;
    std::vector<Remark>& untested = has_passed ? report_.warnings : report_.obstacles;
    if (finding.is_doubt() && !has_passed) {
        add_once(report_.obstacles, {finding.package, std::string(text::strip(unchecked, ".")) +
                                                          "; a --test that passes settles it"});
    } else if (finding.is_unchecked) {
        add_once(report_.warnings, {finding.package, unchecked});
    } else if (finding.kind == Finding::Kind::test && finding.owner.empty()) {
        report_.test->in_application.push_back(finding);
        add_once(report_.obstacles,
                 {"", "the application's own code " + finding.description(search_.minor)});
    } else if (!avoided_.empty() && !left_anyway_.contains(finding.signature()) &&
               (is_use || !conflict.empty())) {
        add_once(untested, {finding.owner, sentence + "; what mends it breaks an import: " +
                                               text::join(avoided_, "; ")});
    } else if (!conflict.empty()) {
        add_once(untested, {finding.owner,
                            sentence + "; what mends it conflicts with the rest: " + conflict});
    } else if (is_use && (is_source || trials_.is_lasting(finding))) {
        add_once(report_.warnings,
                 {finding.owner, sentence + (is_source ? "" : "; so does its newest release")});
    } else {
        add_once(is_use ? untested : report_.obstacles,
                 {finding.owner, sentence + "; no release was found that mends it"});
    }
}

void Rounds::report_what_is_left() {
    report_.all_import =
        report_.obstacles.empty() && std::ranges::none_of(left_, [](const Finding& finding) {
            return finding.is_failed_import() || finding.is_doubt();
        });
    for (const Finding& finding : left_) {
        report_finding(finding);
    }
    if (report_.test && report_.test->status.value_or(0) != 0) {
        constexpr int not_found = 127;
        report_.obstacles.push_back(
            {"", fmt::format("the test ends with status {}{}", *report_.test->status,
                             report_.test->status == not_found
                                 ? "; --with installs a package that only the test needs"
                                 : "")});
    }
}

bool Rounds::repeat() {
    for (int round = 1; round <= most_rounds && !trials_.are_used_up(); ++round) {
        // All are checked at first, and again when those in doubt have passed.
        const bool is_whole = doubtful_.empty();
        if (round == 1 || search_.selection.prune(search_.resolution)) {
            search_.resolution = resolve_selection(search_, trials_, input_, report_);
        }
        if (!search_.resolution.conflict.empty()) {
            report_.obstacles.push_back(
                {"", "uv finds no solution: " + search_.resolution.conflict});
        }
        Strings packages = names_in(search_.resolution);
        if (packages.empty()) {
            left_.clear();
            return true;
        }
        std::erase_if(packages,
                      [&](const auto& name) { return !is_whole && !doubtful_.contains(name); });
        if (check(packages)) {
            continue;
        }
        doubtful_.clear();
        if (!is_whole) {
            continue;
        }
        const bool imports = std::ranges::none_of(left_, &Finding::is_failed_import);
        const bool is_ready = imports && report_.obstacles.empty();
        if (is_ready) {
            search_.context.memo.mark_successful();
        }
        if (is_ready && request_.test && test()) {
            doubtful_.clear();
        } else if (!trials_.are_used_up()) {
            return true;
        }
    }
    return false;
}

Rounds::State Rounds::state() const {
    return {search_.selection, search_.resolution, search_.installed, report_, left_, hopeless_};
}

void Rounds::restore(State state) {
    search_.selection = std::move(state.selection);
    search_.resolution = std::move(state.resolution);
    search_.installed = std::move(state.installed);
    report_ = std::move(state.report);
    left_ = std::move(state.left);
    hopeless_ = std::move(state.hopeless);
    moves_.clear();
}

void Rounds::retreat(State start) {
    State first = state();
    search_.selection = start.selection;
    Strings avoided;
    for (const Finding& finding : first.left) {
        left_anyway_.insert(finding.signature());
        const Choice* const pin = start.selection.find(finding.provider);
        if (finding.is_failed_import() && pin != nullptr && !pin->floor.empty() &&
            !pin->is_dropped &&
            standards::Version::try_parse(first.resolution.version_of(finding.provider)) >
                standards::Version::parse(pin->floor)) {
            const std::string ceiling(text::partition(trials_.ceiling_for(finding), "+").before);
            start.selection.constraints.push_back(finding.provider + "<=" + ceiling);
            spared_.merge(first.resolution.closure_of({finding.provider}));
            avoided.push_back("with " + finding.provider + " above " + ceiling + ", " +
                              sentence_for(finding, ""));
        }
    }
    if (!avoided.empty()) {
        log::info("pyext: " +
                  text::printable("starting again, since " + text::join(avoided, "; ")));
        restore(std::move(start));
        if (repeat() && !search_.resolution.packages.empty() &&
            std::ranges::none_of(left_, &Finding::is_failed_import)) {
            avoided_ = std::move(avoided);
            return;
        }
    }
    restore(std::move(first));
}

void Rounds::run() {
    select_listed(search_, trials_, input_, report_);
    State start = state();
    if (!repeat()) {
        report_.obstacles.push_back(
            {"", "the search has reached its bound; run it again on the file that it has come to"});
        return;
    }
    retreat(std::move(start));
    report_what_is_left();
}

}  // namespace pyext::port
