#pragma once

#include "driver/attempts.hpp"
#include "driver/build.hpp"
#include "driver/snapshot.hpp"

namespace pyext::driver {

/// What one hook leaves for the next that the same front end calls on the same project. It is kept
/// in the front end's build environment, or else by `pyext run`, and goes with that.
struct FrontEndState {
    Plan plan{};
    /// What a failed attempt has done to the source, which later hooks must not build on.
    std::optional<Changes> changes{};

    /// Empty if there is none, or if the source has changed since.
    [[nodiscard]] static FrontEndState read(const BuildRequest& request);
    void write(const BuildRequest& request) const;
};

}  // namespace pyext::driver
