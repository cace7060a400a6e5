#pragma once

#include <functional>

#include "ipc/journal.hpp"
#include "os/error.hpp"
#include "os/supervise.hpp"
#include "repair/verdict.hpp"

namespace pyext::driver {

inline constexpr int most_repaired_attempts = 12;
inline constexpr int most_environments = 8;

/// What an attempt gets, beyond the request.
struct Plan {
    std::vector<repair::Applied> repairs{};
    Strings requirements{};  ///< For an isolated environment; sorted.
    /// Build tools that a front end has installed only in case a repair needs them.
    Strings precautions{};
    Strings losses{};  ///< These two are as in `ipc::Record`.
    bool accepts_losses = false;
    Strings answered{};  ///< All that an earlier hook has asked the front end for.
};

/// What a runner throws if a pinned build tool cannot be installed, though a later release could.
class UnusablePin : public Error {
public:
    UnusablePin(const Error& failure, std::string pin)
        : Error(failure), requirement(std::move(pin)) {}

    std::string requirement;
};

struct Attempt {
    os::Ending ending{};
    ipc::Entries journal{};
};

/// Runs attempts, each from the project's files as they were before the first.
class Runner {
public:
    virtual ~Runner() = default;

    [[nodiscard]] virtual Attempt run(const Plan& plan) = 0;
    /// Follows each `run`. `repairs` are those that the attempt has had.
    virtual void conclude(const std::vector<repair::Applied>& /*repairs*/,
                          const repair::Verdict& /*verdict*/) {}
};

struct Outcome {
    Plan plan;  ///< The last attempt's.
    std::vector<Attempt> attempts{};
    repair::Verdict verdict{};
    /// The repairs that would help if somebody installed their requirements.
    std::vector<repair::Applied> wanting{};
};

/// If `repairs` install Cython for a project that was written for 0.29, today's must read it so.
void add_old_cython_defaults(std::vector<repair::Applied>& repairs,
                             const std::vector<repair::Evidence>& evidence);

/// Whether `now` has only some of the modules in `before`.
[[nodiscard]] bool is_smaller_loss(const Strings& now, const Strings& before);

/// Is told of each repair once, and of what else the user should hear.
using Announce = std::function<void(const std::string& line)>;

/// Runs attempts until one succeeds, nothing more can be tried, or the user asks to stop. With
/// `can_install`, a runner gives an attempt the requirements of its plan.
[[nodiscard]] Outcome run_attempts(
    Runner& runner, Plan first, repair::Policy policy, bool can_install, const Announce& announce,
    const std::function<void()>& before_retry = [] {});

}  // namespace pyext::driver
