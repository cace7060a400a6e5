#pragma once

#include "port/checking/checker.hpp"
#include "port/search/bisect.hpp"
#include "port/search/suspects.hpp"

namespace pyext::port {

/// The tools of one search, and where it stands.
struct Search {
    Search(Context& shared, bool builds_all)
        : context(shared),
          catalog(shared),
          wheels(shared, catalog, builds_all),
          resolver(shared, catalog, wheels),
          checker(shared, resolver),
          minor(shared.python.minor()) {}

    Context& context;
    Catalog catalog;
    Wheels wheels;
    Resolver resolver;
    Checker checker;
    int minor;

    Selection selection;
    Resolution resolution;    ///< Of the selection.
    Distributions installed;  ///< At the last check of all packages.
    /// The releases to which uv has forced a pin, and below which it has looked again.
    std::set<std::string> passed_over;

    /// The packages of `chosen` that are not at their pins.
    [[nodiscard]] Strings newer_in(const Resolution& chosen) const;
    /// The offered releases beyond `version`, the nearest first.
    [[nodiscard]] Candidates candidates(const std::string& package, const std::string& version,
                                        Direction direction);
};

/// The user's test, on a set of packages.
using TestRunner = std::function<TestRun(const Resolution&)>;

/// Tries other releases of one package at a time.
class Trials {
public:
    Trials(Search& search, TestRunner test) : search_(search), test_(std::move(test)) {}

    /// The lowest release above `version` that has a wheel or builds; null if there is none.
    [[nodiscard]] const Release* lowest_installable(const std::string& package,
                                                    const std::string& version, bool is_large);
    struct Mending {
        const Release* release = nullptr;  ///< Null if there is none.
        std::string objection{};  ///< What else is wrong with the release before it, if anything.
    };
    /// The nearest release without `finding` or another fault of its own. `present` has all the
    /// findings of the release from which it starts.
    [[nodiscard]] Mending nearest_mending(const Suspect& suspect, const Finding& finding,
                                          const Findings& present);
    /// The highest release of a raised pin, the provider, with which the import of `finding` works.
    /// Its floor if there is none above that.
    [[nodiscard]] std::string ceiling_for(const Finding& finding);

    /// The requirement that gives `finding` its name back, if that can be added to the selection.
    [[nodiscard]] std::string backport_for(const Finding& finding);
    /// Whether `finding` was only read, and is also in the newest release. Such code rarely runs.
    [[nodiscard]] bool is_lasting(const Finding& finding);

    [[nodiscard]] bool is_installable(const std::string& package, const Release& release);
    [[nodiscard]] bool are_used_up() const;

private:
    [[nodiscard]] std::optional<Findings> findings_with(const std::string& package,
                                                        const Release& release,
                                                        const Strings& others);
    [[nodiscard]] Fit fit_of(const Suspect& suspect, const Release& release, const Finding& finding,
                             const Findings& present, std::string& objection);
    [[nodiscard]] Fit fit_in_test(const Suspect& suspect, const Release& release,
                                  const Finding& finding);

    Search& search_;
    TestRunner test_;
    std::map<std::string, std::set<std::string>> lasting_;
    std::set<std::string> large_;  ///< Packages whose sdists are not worth a look.
    int count_ = 0;
};

}  // namespace pyext::port
