#pragma once

#include <optional>
#include <string>

#include "exec/command/parsed_command.hpp"
#include "exec/progress/step.hpp"
#include "ipc/record.hpp"

namespace pyext::exec {

/// The folder through which a job that runs a wrapper, and the `pyext launch` that the tracer puts
/// in the place of the wrapper's compiler, talk to each other.
class WrappedJob {
public:
    explicit WrappedJob(std::string folder) : folder_(std::move(folder)) {}

    /// Gives the words that start the launcher; none if there is no launcher. It may use
    /// `lent_slots` besides the job's own.
    [[nodiscard]] Strings announce(const ParsedCommand& wrapper, ipc::Record build,
                                   std::size_t lent_slots) const;
    [[nodiscard]] std::optional<Strings> inner_command() const;
    [[nodiscard]] std::optional<Step> inner_step() const;

    // In the launcher.
    [[nodiscard]] std::optional<ipc::Record> build() const;
    /// Whether `inner` does the wrapper's own work, and can be cached. If so, it tells the job.
    [[nodiscard]] bool accept(const ParsedCommand& inner) const;

private:
    [[nodiscard]] std::string read(const char* name) const;

    std::string folder_;
};

}  // namespace pyext::exec
