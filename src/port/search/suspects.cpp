#include "port/search/suspects.hpp"

#include "port/checking/removed_names.hpp"

namespace pyext::port {

bool is_newer(const std::string& package, const Selection& selection,
              const Resolution& resolution) {
    const auto pinned = standards::Version::try_parse(selection.pin_of(package));
    const auto chosen = standards::Version::try_parse(resolution.version_of(package));
    return !pinned || !chosen || pinned->public_part() != chosen->public_part();
}

std::vector<Suspect> suspects_of(const Finding& finding, const Selection& selection,
                                 const Resolution& resolution, int minor) {
    std::vector<Suspect> suspects;
    const auto add = [&](const std::string& package, Direction direction) {
        const Choice* const choice = selection.find(package);
        if (!package.empty() && (choice == nullptr || choice->url.empty()) &&
            (direction == Direction::up || selection.may_go_down(package))) {
            suspects.push_back({package, direction});
        }
    };
    const auto add_callers = [&] {
        for (const std::string& caller : finding.callers) {
            add(caller, Direction::up);
        }
    };
    if (finding.is_refusal) {
        // If the cause is a missing configuration, a caller that only asks for it later mends
        // nothing.
        add(finding.owner, Direction::up);
    } else if (!finding.provider.empty()) {
        // Two pins worked together on the old Python, so the one that has lost a name is at fault.
        // Otherwise the provider has dropped it, and is best kept back if the input leaves it free.
        const bool has_dropped = is_newer(finding.provider, selection, resolution);
        add(finding.provider, has_dropped ? Direction::down : Direction::up);
        add(finding.owner, Direction::up);
        if (has_dropped && finding.kind == Finding::Kind::import) {
            add(finding.provider, Direction::up);
        }
    } else if (finding.owner.empty()) {
        return {};
    } else if (removal_of(finding.name, minor) == nullptr && !finding.callers.empty() &&
               is_newer(finding.owner, selection, resolution)) {
        // A new release may refuse what an old caller asks of it.
        add(finding.owner, Direction::down);
        add_callers();
        add(finding.owner, Direction::up);
    } else {
        add(finding.owner, Direction::up);
        if (finding.kind == Finding::Kind::import) {
            add_callers();
        }
    }
    return suspects;
}

}  // namespace pyext::port
