#pragma once

#include <optional>
#include <string>

#include "release/builds.hpp"

namespace pyext::release {

/// Where the builds of a release, each in its own process, see how far the others are. They are
/// known by their numbers.
class BuildBoard {
public:
    explicit BuildBoard(const Workspace& workspace) : workspace_(workspace) {}

    /// For the build's own process.
    void note_start(std::size_t build) const;
    void note_wheel(std::size_t build, const BuiltWheel& wheel) const;

    /// Nothing unless that build has ended well.
    [[nodiscard]] std::optional<BuiltWheel> wheel_of(std::size_t build) const;

    /// Nothing if it fails.
    [[nodiscard]] std::optional<BuiltWheel> await_wheel(std::size_t build) const;
    /// Waits until it has ended, or only until it leaves a core idle during long compiles that no
    /// other Python could reuse. Whether it has failed.
    [[nodiscard]] bool await_shared_work(std::size_t build) const;

private:
    [[nodiscard]] std::string file(std::string_view kind, std::size_t build) const;
    /// Its process, or nothing once that is gone.
    [[nodiscard]] std::optional<pid_t> running(std::size_t build) const;

    const Workspace& workspace_;
};

}  // namespace pyext::release
