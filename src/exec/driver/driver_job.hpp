#pragma once

#include <functional>
#include <string>
#include <vector>

#include "exec/command_runner.hpp"
#include "exec/trace/file_log.hpp"

namespace pyext::exec {

/// A private run in which pyext takes the place of the compiler's driver, and starts the stages
/// itself. All that they read goes into one trace, so the result is cached like any other.
struct DriverJob {
    const ParsedCommand& command;
    const InputSnapshot& snapshot;
    Strings argv;        ///< The command, with its outputs in private files.
    std::string output;  ///< The private one.
    std::string rules;   ///< Likewise, the dependency file.
    std::string folder;  ///< For intermediate files. Nothing in it is a dependency.
    std::string tracer;
    const FileLog& log;
    bool is_speculative;

    // What the trace cannot tell.
    std::vector<Dependency> dependencies{};
    Why doubt{};
    Strings reused_parts{};

    /// For `stage` in the command's folder and variables, with `added` on top. Not yet traced.
    [[nodiscard]] os::Launch launch(Strings stage, const os::Environment& added = {}) const;
    /// Runs `launch` to its end, with its accesses in `trace`.
    [[nodiscard]] ProcessResult run(os::Launch launch, const FileLog& trace, Cancel& cancel,
                                    const std::function<void()>& meanwhile = {}) const;
};

using Driver = std::function<ProcessResult(DriverJob& job, Cancel& cancel)>;

/// Adds the messages, the peak and the status of a later `stage` to `whole`.
void add_stage(ProcessResult& whole, const ProcessResult& stage);

}  // namespace pyext::exec
