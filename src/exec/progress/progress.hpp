#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

#include "exec/progress/step.hpp"

namespace pyext::exec {

/// Shows steps as they happen and sums them up at the end. Thread-safe.
///
/// A script that has pointed descriptor 2 elsewhere is reading a compiler's messages, perhaps to
/// see whether there are any. Until it points it back, nothing of pyext's own is written there.
class Progress {
public:
    explicit Progress(Options options) : options_(std::move(options)) {}

    /// In a compiler launcher: steps are appended to `journal`, for the build's own report.
    void forward_to(ipc::Journal journal) { forward_ = std::move(journal); }

    /// `remaining` counts the steps that are known to come, this one not among them.
    void show_start(const ParsedCommand& command, std::size_t remaining);
    void add(Step step, std::size_t remaining = 0);
    /// For work that may have been done for a guess: it is shown only with the closing line.
    void add_quietly(Step step);
    /// Leaves the terminal to the script.
    static void clear_status();

    /// Writes the files that the options name, prints the closing line, and hands over all steps.
    std::vector<Step> finish();

private:
    Options options_;
    std::mutex lock_;
    std::vector<Step> steps_;
    std::vector<Step> unshown_;
    ipc::Journal forward_;
};

}  // namespace pyext::exec
