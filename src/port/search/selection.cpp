#include "port/search/selection.hpp"

namespace pyext::port {
namespace {

void add_demand(Demands& demands, const std::string& name, const Choice& choice) {
    const std::string start = name + choice.extras();
    if (choice.is_dropped) {
        return;
    }
    if (choice.floats()) {
        demands.highest.push_back(start + choice.range);
    } else if (!choice.url.empty()) {
        demands.lowest.push_back(start + " @ " + choice.url);
    } else {
        // uv settles the first ones first, and raises the later ones to fit.
        const bool is_local = text::contains(choice.floor, "+");
        demands.lowest.insert(
            choice.reasons.empty() ? demands.lowest.end() : demands.lowest.begin(),
            start + (is_local ? "==" : ">=") + choice.floor);
        if (choice.is_exact && !is_local) {
            demands.preferred.push_back(name + "==" + choice.floor);
        }
    }
}

}  // namespace

Choice Choice::as_listed(const Listed& listed) {
    return {.listed = &listed,
            .floor = listed.kind == Listed::Kind::pin ? listed.versions : "",
            .range = listed.kind == Listed::Kind::range ? listed.versions : ""};
}

const Choice* Selection::find(const std::string& package) const {
    const auto found = choices.find(package);
    return found == choices.end() ? nullptr : &found->second;
}

std::string Selection::pin_of(const std::string& package) const {
    const Choice* const choice = find(package);
    return choice != nullptr && choice->listed != nullptr &&
                   choice->listed->kind == Listed::Kind::pin
               ? choice->listed->versions
               : "";
}

bool Selection::may_go_down(const std::string& package) const {
    const Choice* const choice = find(package);
    return choice == nullptr || choice->floats() || choice->is_held;
}

Demands Selection::demands() const {
    Demands all{.constraints = constraints};
    for (const auto& [name, choice] : choices) {
        add_demand(all, name, choice);
    }
    return all;
}

Demands Selection::demands(const std::string& package, const std::string& version,
                           const std::set<std::string>& wanted) const {
    Demands some{.constraints = constraints};
    for (const auto& [name, choice] : choices) {
        const bool is_backport = !choice.needed_for.first.empty() && choice.floats();
        if (name != package && (wanted.contains(name) || is_backport)) {
            add_demand(some, name, choice);
        }
    }
    for (const std::string& name : wanted) {
        some.highest.resize(some.highest.size() + (choices.contains(name) ? 0 : 1), name);
    }
    const Choice* const own = find(package);
    some.lowest.insert(some.lowest.begin(),
                       package + (own == nullptr ? "" : own->extras()) + "==" + version);
    return some;
}

bool Selection::prune(const Resolution& resolution) {
    Strings stale;
    for (const auto& [name, choice] : choices) {
        const auto& [other, version] = choice.needed_for;
        if (!other.empty() && resolution.version_of(other) != version) {
            stale.push_back(name);
        }
    }
    for (const std::string& name : stale) {
        if (const auto before = choices.at(name).before) {
            choices[name] = *before;
        } else {
            choices.erase(name);
        }
    }
    if (!stale.empty()) {
        prune(resolution);  // What they were before may be stale too.
    }
    return !stale.empty();
}

}  // namespace pyext::port
