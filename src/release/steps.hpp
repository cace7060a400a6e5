#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "os/text.hpp"

/// Runs the steps of a release side by side, each in a fork of its own.
namespace pyext::release {

/// What a step has come to.
struct StepResult {
    enum class State : std::uint8_t { not_run, passed, failed };

    State state = State::not_run;
    Strings answer{};
    std::string problem{};  ///< Of one that has failed.

    [[nodiscard]] bool has_passed() const { return state == State::passed; }
};

struct Step {
    std::string title;  ///< Such as "building for Python 3.13 on x86_64".
    /// Gets the file that all its output goes to, and gives its answer. It fails by throwing.
    std::function<Strings(const std::string& log)> work;
    StepResult* result;
    /// An empty answer means that there was nothing to do, and so to show.
    bool may_be_needless = false;
};

/// Starts them in order, `width` at a time, and none after one has failed. Each one's output is
/// shown in one piece when it ends. Throws `ErrorKind::interrupted`.
void run_steps(const std::vector<Step>& steps, unsigned width);

}  // namespace pyext::release
