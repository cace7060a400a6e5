#pragma once

#include "port/packages/uv.hpp"
#include "port/packages/wheels.hpp"

namespace pyext::port {

/// Requirement lines.
struct Demands {
    Strings lowest{};   ///< Each gets its lowest release that fits.
    Strings highest{};  ///< These get their highest, as do all dependencies.
    Strings constraints{};
    Strings preferred{};  ///< Constraints that give way if there is no solution with them.
};

struct Resolved {
    std::string version{};
    std::string url{};  ///< Of a wheel that was demanded as a file.
    Strings needed_by{};
};

struct Resolution {
    std::map<std::string, Resolved> packages{};
    std::string conflict{};  ///< Why there is no solution, mostly in uv's words.
    Strings lacking{};       ///< The packages in that of which uv has missed a wheel.

    /// Empty if it is not there.
    [[nodiscard]] std::string version_of(const std::string& package) const;
    /// They, and all that they need.
    [[nodiscard]] std::set<std::string> closure_of(const Strings& roots) const;
    /// A requirement for each package that allows nothing else.
    [[nodiscard]] Strings lines() const;
};

/// Has uv choose among wheels, and builds those that uv says it lacks.
class Resolver {
public:
    Resolver(Context& context, Catalog& catalog, Wheels& wheels)
        : context_(context), catalog_(catalog), wheels_(wheels), uv_(context) {}

    [[nodiscard]] Resolution resolve(const Demands& demands);
    /// Whether the demands would allow `release` if it had a wheel without dependencies.
    [[nodiscard]] bool would_allow(Demands demands, const std::string& package,
                                   const Release& release);
    /// Into the empty venv of `python`.
    void install(const Resolution& resolution, const std::string& python);

private:
    [[nodiscard]] Strings link_lines() const;
    /// uv gets an empty wheel for each of the `assumed` releases, which read `NAME VERSION`.
    [[nodiscard]] Strings compile(const Demands& demands, const Strings& assumed);
    [[nodiscard]] Resolution ask(const Demands& demands, const Strings& assumed = {});
    [[nodiscard]] Strings unbuilt_releases(const std::string& package);
    /// As if the sdists of the `lacking` packages were built. It adds to them what uv then misses.
    [[nodiscard]] Resolution ask_assuming_builds(Demands demands, std::set<std::string>& lacking);
    [[nodiscard]] Resolution resolve_and_build(Demands demands);

    Context& context_;
    Catalog& catalog_;
    Wheels& wheels_;
    Uv uv_;
};

}  // namespace pyext::port
