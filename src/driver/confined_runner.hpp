#pragma once

#include "driver/attempts.hpp"
#include "driver/build.hpp"
#include "driver/environments.hpp"
#include "sandbox/results.hpp"

namespace pyext::driver {

/// Runs each attempt in a sandbox of its own. Nothing that comes out of one is trusted.
class ConfinedRunner final : public Runner {
public:
    /// Throws for a goal that makes no sense in a copy.
    ConfinedRunner(const BuildRequest& request, Environments& environments);

    [[nodiscard]] Attempt run(const Plan& plan) override;
    void conclude(const std::vector<repair::Applied>& repairs,
                  const repair::Verdict& verdict) override;

    /// After the `last` attempt has succeeded. Throws for a result that must not come out.
    void deliver(const Attempt& last, BuildResult& result) const;
    /// What the last attempt that failed was denied, a line each.
    [[nodiscard]] const Strings& denials() const { return denials_; }

private:
    [[nodiscard]] sandbox::Request sandbox_request(const Environment& environment) const;
    void place_script(ipc::Record& attempt);

    const BuildRequest& request_;
    Environments& environments_;
    std::optional<sandbox::Sandbox> box_;
    std::vector<sandbox::Delivery> deliveries_;
    Strings denials_;
    bool has_announced_ = false;
};

}  // namespace pyext::driver
