#pragma once

#include "release/builds.hpp"
#include "release/inputs.hpp"
#include "release/wheel.hpp"

/// What keeps a wheel out of a release, though its build may have succeeded. Each check throws.
namespace pyext::release {

struct Refusals {
    const Workspace& workspace;
    const Sdist& sdist;
    const Target& target;
    const Inputs& inputs;

    /// Files of this machine, and code for its processor.
    void check_commands(const std::string& own_folder) const;
    /// Files that the sdist lacks, and extensions that were left out.
    void check_finished_build(const ipc::Entries& journal) const;
    /// `output` may name a file that the sdist lacks.
    void check_sdist_after_failure(const std::string& output) const;
    [[nodiscard]] Error failed_build(const std::string& output) const;
    /// The wheel in `file` must be of the sdist's release, and for the target.
    void check_contents(const std::string& file, const UnpackedWheel& wheel) const;
};

}  // namespace pyext::release
