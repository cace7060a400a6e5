#pragma once

#include "port/port.hpp"
#include "port/search/trials.hpp"

namespace pyext::port {

/// Checks the selection, mends what it finds, and starts again until nothing more can be mended.
class Rounds {
public:
    Rounds(Search& search, const Input& input, const PortRequest& request, Report& report);

    void run();

private:
    /// All that one way through the rounds comes to.
    struct State {
        Selection selection;
        Resolution resolution;
        Distributions installed;
        Report report;
        Findings left;
        std::map<std::string, std::string> hopeless;
    };

    [[nodiscard]] State state() const;
    void restore(State state);
    /// False if it has reached its bound.
    bool repeat();
    /// If a raised pin has broken an import for good, starts again and keeps that pin below the
    /// break. The earlier result stays unless all then import.
    void retreat(State start);

    /// These give whether the selection has changed.
    bool check(const Strings& packages);
    bool test();
    bool mend_all(Findings findings);
    bool mend(const Finding& finding);
    bool add_backport(const Finding& finding, const std::string& line);
    bool try_moving(const Suspect& suspect, const Finding& finding);
    /// Takes the selection back to `earlier` if it has no solution. The choice of `package` has
    /// changed, and lasts only while the release of `other` does, if that is given.
    bool adopt_or_restore(Selection earlier, const Finding& finding, const std::string& package,
                          const std::string& other);
    void note_dependency(const Finding& finding, const Resolution& checked);

    [[nodiscard]] bool is_outdated(const Finding& finding, const Resolution& checked) const;
    [[nodiscard]] std::string key_of(const Finding& finding) const;
    [[nodiscard]] std::string sentence_for(const Finding& finding,
                                           const std::string& subject) const;
    [[nodiscard]] TestRun run_test(const Resolution& resolution);
    void note_pins(const Strings& packages, const Findings& findings);
    void report_finding(const Finding& finding);
    void report_what_is_left();

    Search& search_;
    const Input& input_;
    const PortRequest& request_;
    Report& report_;
    Trials trials_;
    Findings left_;  ///< Of the last check of all packages, and the test after it.
    /// The findings that nothing mends, each with any conflict that was in the way.
    std::map<std::string, std::string> hopeless_;
    /// After a retreat: what it has avoided, and the findings that were left before it too.
    Strings avoided_;
    std::set<std::string> left_anyway_;
    /// The pins that it keeps low and their dependencies, which a mere use no longer moves.
    std::set<std::string> spared_;
    std::set<std::string> moves_;     ///< All that have been made, each with its finding.
    std::set<std::string> doubtful_;  ///< The packages that have failed or moved since their check.
};

}  // namespace pyext::port
