#pragma once

#include "port/checking/finding.hpp"
#include "port/packages/resolver.hpp"
#include "sandbox/sandbox.hpp"

namespace pyext::port {

struct Inspection {
    Distributions installed{};
    Findings findings{};
};

struct TestRun {
    int status = 0;
    std::string output{};
    Findings findings{};
};

/// Installs sets of packages in a venv of its own, and runs them in the sandbox.
class Checker {
public:
    Checker(Context& context, Resolver& resolver) : context_(context), resolver_(resolver) {}

    /// Imports and reads `packages`. Their uses of the `newer` packages' names are checked too.
    [[nodiscard]] Inspection inspect(const Resolution& resolution, const Strings& packages,
                                     const Strings& newer);
    /// Runs the shell line `command` in a copy of the current folder.
    [[nodiscard]] TestRun test(const Resolution& resolution, const std::string& command);

private:
    [[nodiscard]] std::string venv() const;
    [[nodiscard]] std::string site() const;
    void install(const Resolution& resolution);
    [[nodiscard]] sandbox::Request confinement(const settings::Settings& settings,
                                               const std::string& project) const;
    [[nodiscard]] std::string probe(const Strings& packages, const Strings& newer);

    Context& context_;
    Resolver& resolver_;
    std::optional<Strings> installed_lines_;
    Distributions installed_;
};

}  // namespace pyext::port
