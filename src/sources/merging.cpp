#include "sources/merging.hpp"

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "sources/links.hpp"

namespace pyext::sources {
namespace {

std::string versions_of(const Target& target) {
    return target.source.substr(target.package.size());
}

/// How closely a line says what is installed: 0 for a range, 1 for a pin, 2 for a file or a tree.
int closeness(const Target& target) {
    return target.kind != Target::Kind::requirement ? 2
           : is_one_version(versions_of(target))    ? 1
                                                    : 0;
}

/// All that the lines say about one package.
struct PackageLines {
    Target closest{};
    int closest_rank = -1;
    std::set<std::string> clauses{};
    bool is_named = false;  ///< Whether a target stands for its ranges yet.

    void add(const Target& line) {
        const int rank = closeness(line);
        if (rank > closest_rank) {
            closest = line;
            closest_rank = rank;
        } else if (rank == closest_rank && closest.hashes.empty() &&
                   closest.source == line.source) {
            closest.hashes = line.hashes;
        }
        for (std::string& clause : rank == 0 ? text::split(versions_of(line), ",") : Strings()) {
            clauses.insert(std::move(clause));
        }
        clauses.erase("");
    }

    void narrow(Target& target) const {
        const Target own = target;
        if (closest_rank == 0) {
            target.source = own.package + text::join({clauses.begin(), clauses.end()}, ",");
        } else {
            (target = closest).named_at = own.named_at;
            target.label = closest.source == own.source ? own.label : closest.label;
        }
        target.hashes = own.hashes.empty() ? closest.hashes : own.hashes;
    }
};

}  // namespace

Targets merged(Targets listed, const Targets& constraints) {
    std::map<std::string, PackageLines> packages;
    for (const Targets* const list : {&constraints, &std::as_const(listed)}) {
        for (const Target& line : *list) {
            packages[line.package].add(line);
        }
    }
    Targets targets;
    std::map<std::tuple<Target::Kind, std::string, std::string, std::string>, std::size_t> places;
    for (Target& target : listed) {
        PackageLines& lines = packages[target.package];
        const int rank = closeness(target);
        // Two pins that differ are both audited.
        if (rank == 0 || rank < lines.closest_rank ||
            (rank == 1 && target.hashes.empty() && target.source == lines.closest.source)) {
            if (std::exchange(lines.is_named, true)) {
                continue;
            }
            lines.narrow(target);
        }
        const std::string name = target.kind == Target::Kind::unsupported ? target.label : "";
        const auto [place, is_new] = places.try_emplace(
            {target.kind, target.source, target.subdirectory, name}, targets.size());
        if (is_new) {
            targets.push_back(std::move(target));
        } else {
            extend(targets[place->second].hashes, target.hashes);
        }
    }
    return targets;
}

}  // namespace pyext::sources
