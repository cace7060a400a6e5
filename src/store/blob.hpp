#pragma once

#include <string>

namespace pyext::store {

/// A file, known by its content.
struct Blob {
    std::string digest{};
    bool is_executable = false;
    std::string file{};  ///< Where the bytes are at present. Not stored.

    /// Describes the file at `path`. Throws if it cannot be read.
    [[nodiscard]] static Blob of(const std::string& path);
    /// If `path` has these bytes already, gives it the present time, as if it had been written.
    /// Replacing a file costs far more.
    [[nodiscard]] bool refresh(const std::string& path) const;
    /// Puts the bytes at `path`, whole or not at all. False if they are gone or damaged; throws if
    /// `path` cannot be written.
    [[nodiscard]] bool publish(const std::string& path) const;
};

}  // namespace pyext::store
