#pragma once

#include "driver/attempts.hpp"
#include "driver/build.hpp"
#include "driver/environments.hpp"
#include "driver/outputs.hpp"
#include "driver/snapshot.hpp"
#include "os/temporary.hpp"

namespace pyext::driver {

/// Runs attempts without a sandbox.
class LocalRunner final : public Runner {
public:
    /// `earlier` is what a failed attempt of the front end's last request did to the source.
    LocalRunner(const BuildRequest& request, Environments& environments,
                std::optional<Changes> earlier);

    [[nodiscard]] Attempt run(const Plan& plan) override;

    /// After the `last` attempt has succeeded.
    void deliver(const Attempt& last, BuildResult& result) const;

    /// How the source differs from what it was, if an attempt has failed in it.
    [[nodiscard]] const std::optional<Changes>& changes() const { return changes_; }
    /// Throws where the files as they were cannot be had.
    void find_changes();

private:
    [[nodiscard]] bool runs_in_source(const Plan& plan);
    [[nodiscard]] bool move_to_copy(ipc::Record& attempt, os::Environment& variables);

    const BuildRequest& request_;
    Environments& environments_;
    std::string root_;
    os::TemporaryDirectory folder_;
    bool has_run_ = false;
    std::optional<ipc::Record> in_source_;  ///< The attempt that has run there, and kept originals.
    std::optional<Changes> changes_;
    std::optional<os::TemporaryDirectory> copy_;
    std::optional<Outputs> outputs_;
};

}  // namespace pyext::driver
