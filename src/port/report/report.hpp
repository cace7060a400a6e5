#pragma once

#include "port/checking/finding.hpp"
#include "port/packages/wheels.hpp"

namespace pyext::port {

/// A package as the input has it.
struct PinReport {
    std::string version{};  ///< For a range, the newest release in it.
    Availability availability{};
    std::optional<bool> imports{};  ///< Nothing if that could not be tried.
    Findings findings{};
};

struct Change {
    std::string package;
    std::string from;  ///< Empty if it is added.
    std::string to;
    std::string reason;
};

/// An obstacle or a warning.
struct Remark {
    std::string package;  ///< Empty if it is about no one package.
    std::string message;
};

struct TestReport {
    std::string command;
    std::optional<int> status{};  ///< Nothing if it has not run.
    std::string output{};         ///< The end of it, after a failure.
    Findings in_application{};
};

struct OlderPython {
    int minor = 0;  ///< 0 if there is none.
    /// Pins that fail on the target, with nothing to show from which Python on.
    Strings undecided{};
};

struct Report {
    std::string input;
    std::string python;
    int minor = 0;
    std::map<std::string, PinReport> pins{};
    std::vector<Change> changes{};
    std::vector<Remark> obstacles{};
    std::vector<Remark> warnings{};
    std::optional<TestReport> test{};
    bool all_import =
        false;  ///< Whether all are installed and have imported, whatever else is left.
    OlderPython older_python{};
    /// The missing names for which a dependency that the input does not list has caused a change.
    Strings needed_by_dependencies{};
    Strings built{};  ///< The packages of the result that come as sources.
    std::map<std::string, std::string> installed{};  ///< Empty if no set could be installed.
    std::string requirements{};                      ///< The new file.
    std::string diff{};
    std::string written{};  ///< Where that has been put, if anywhere.

    [[nodiscard]] bool is_success() const { return obstacles.empty(); }
};

[[nodiscard]] std::string as_text(const Report& report);
/// As docs/port.schema.json describes it.
[[nodiscard]] std::string as_json(const Report& report);

/// With `****` for the login in each http or https URL, unless a variable holds its secret.
[[nodiscard]] std::string without_passwords(const std::string& shown);

}  // namespace pyext::port
