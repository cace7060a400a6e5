#pragma once

#include "port/packages/uv.hpp"
#include "port/packages/wheels.hpp"

namespace pyext::port {

/// Requirement lines.
struct Demands {
    Strings lowest{};   ///< Each gets its lowest release that fits.
    Strings highest{};  ///< These get their highest, as do all dependencies.
    Strings constraints{};
};

struct Resolved {
    std::string version{};
    std::string url{};  ///< Of a wheel that was demanded as a file.
    Strings needed_by{};
};

struct Resolution {
    std::map<std::string, Resolved> packages{};
    std::string conflict{};  ///< In uv's words, if there is no solution.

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
    /// Into the empty venv of `python`.
    void install(const Resolution& resolution, const std::string& python);

private:
    [[nodiscard]] Strings link_lines() const;
    [[nodiscard]] Strings compile(const Demands& demands);
    [[nodiscard]] bool build_what_is_missed(const std::string& output);

    Context& context_;
    Catalog& catalog_;
    Wheels& wheels_;
    Uv uv_;
    std::map<std::string, int> builds_;  ///< On uv's word, for each package.
};

}  // namespace pyext::port
