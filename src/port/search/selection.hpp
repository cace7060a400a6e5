#pragma once

#include <memory>

#include "port/packages/resolver.hpp"

namespace pyext::port {

/// What the search asks of one package.
struct Choice {
    const Listed* listed = nullptr;  ///< Null if the search has added it.
    /// It gets this release, or the lowest above that the others allow. Without one, it floats: it
    /// gets the newest in `range`.
    std::string floor{};
    std::string range{};
    std::string url{};        ///< Of a source's wheel.
    bool is_exact = false;    ///< `>=` would not give `floor`, as that is yanked or local.
    bool is_held = false;     ///< It would float, but is kept back.
    bool is_dropped = false;  ///< No release of it can be installed.
    Strings reasons{};
    /// For a backport, or a move for another's sake: the package that has needed it, and which
    /// release.
    std::pair<std::string, std::string> needed_for{};
    std::shared_ptr<const Choice> before{};  ///< What it was before such a move; null if nothing.

    [[nodiscard]] static Choice as_listed(const Listed& listed);
    [[nodiscard]] bool floats() const { return floor.empty() && url.empty(); }
    [[nodiscard]] std::string extras() const { return listed == nullptr ? "" : listed->extras; }
};

/// The state of the search.
struct Selection {
    std::map<std::string, Choice> choices;
    Strings constraints;

    /// Null if there is none.
    [[nodiscard]] const Choice* find(const std::string& package) const;
    /// The version that the input gives it; empty if none.
    [[nodiscard]] std::string pin_of(const std::string& package) const;
    [[nodiscard]] bool may_go_down(const std::string& package) const;

    [[nodiscard]] Demands demands() const;
    /// For a trial of one release, with no more than `wanted` and the backports beside it.
    [[nodiscard]] Demands demands(const std::string& package, const std::string& version,
                                  const std::set<std::string>& wanted) const;

    /// Takes back what was `needed_for` releases that are no longer in `resolution`.
    bool prune(const Resolution& resolution);
};

}  // namespace pyext::port
