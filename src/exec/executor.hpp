#pragma once

#include <optional>
#include <vector>

#include "exec/action.hpp"
#include "exec/pool.hpp"

namespace pyext::exec {

struct Failure {
    Strings argv;
    std::optional<int> status;  ///< Nothing if it could not start.
    std::string message;
};

/// Runs commands on the process's one job pool. Every member is thread-safe.
class Executor {
public:
    /// A forked process gets a new one.
    [[nodiscard]] static Executor& instance();

    /// Runs `actions` in parallel and prints the output of each whole. After a failure no further
    /// one starts.
    [[nodiscard]] std::optional<Failure> run(const std::vector<Action>& actions, Cancel& cancel);

private:
    Pool pool_;
};

}  // namespace pyext::exec
