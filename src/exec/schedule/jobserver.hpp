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
    /// How a child is told of the pipe. make 4.4 and ninja 1.13 take a path; an older make needs
    /// descriptors and stops with an error at a path.
    enum class Form : std::uint8_t { path, descriptors };

    /// The server that `MAKEFLAGS` names, if it names one that can be reached.
    [[nodiscard]] static std::optional<Jobserver> join(std::string_view makeflags);
    /// A new server at `path`, with no free slot yet.
    [[nodiscard]] static Jobserver serve(const std::string& path);

    /// Takes tokens that are free, or gives tokens back, until `count` are held. Never waits;
    /// false if too few were free.
    bool hold(std::size_t count);
    /// Adds slots to a server; those that jobs of this process already occupy are `held`.
    void add_slots(std::size_t count, std::size_t held);

    /// Nothing for `Form::path` if the pipe has none.
    [[nodiscard]] std::optional<std::string> option(Form form) const;
    /// What a child must inherit for `Form::descriptors`.
    [[nodiscard]] std::vector<int> descriptors() const;

private:
    [[nodiscard]] static std::optional<Jobserver> open(const std::string& path);

    std::string path_;
    os::Descriptor own_;  ///< Non-blocking, which must not affect the descriptors of others.
    os::Descriptor child_reader_;
    os::Descriptor child_writer_;
    std::string tokens_;  ///< make gives meaning to the bytes, so the same ones go back.
};

}  // namespace pyext::exec
