#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"

namespace pyext::exec {

/// GNU make's protocol for sharing slots between nested builds: a pipe holds a byte for every free
/// slot, and each process may run one job without a byte. Not thread-safe.
class Jobserver {
public:
    /// The server that `MAKEFLAGS` names, if it names one that can be reached.
    [[nodiscard]] static std::optional<Jobserver> join(std::string_view makeflags);
    /// A new server at `path`, with no free slot yet.
    [[nodiscard]] static Jobserver serve(const std::string& path);

    /// Takes tokens that are free, or gives tokens back, until `count` are held. Never waits;
    /// false if too few were free.
    bool hold(std::size_t count);
    /// Adds slots to a server.
    void add_slots(std::size_t count);
    /// Takes a free one out again. False if none is free.
    bool remove_slot();

    /// Names the pipe by its descriptors, which every make understands.
    [[nodiscard]] std::string option() const;
    /// What a child must inherit for that.
    [[nodiscard]] std::vector<int> descriptors() const;

private:
    [[nodiscard]] static std::optional<Jobserver> open(const std::string& path);

    os::Descriptor own_;  ///< Non-blocking, whatever a child makes of its own descriptors.
    os::Descriptor child_reader_;
    os::Descriptor child_writer_;
    std::string tokens_;  ///< make gives meaning to the bytes, so the same ones go back.
};

}  // namespace pyext::exec
