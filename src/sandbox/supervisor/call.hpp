#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "os/descriptor.hpp"
#include "os/text.hpp"
#include "sandbox/linux/system_calls.hpp"

namespace pyext::sandbox {

/// A system call that is waiting for the supervisor, which must answer it once.
///
/// The caller's other threads keep running. Numeric arguments are fixed, but whatever is read from
/// its memory or looked up through its descriptors may change at once, so a call that was judged on
/// those must be made by the supervisor, never allowed to `proceed`.
///
/// Whatever cannot be read throws `Error::system`, with the code that the caller should get.
class Call {
public:
    using Listener = std::shared_ptr<const os::Descriptor>;

    /// Nothing if the caller has given up meanwhile.
    [[nodiscard]] static std::optional<Call> receive(const Listener& listener);

    [[nodiscard]] int number() const { return request_.data.nr; }
    /// The calling thread, as the supervisor numbers it.
    [[nodiscard]] pid_t task() const { return static_cast<pid_t>(request_.pid); }
    [[nodiscard]] std::uint64_t argument(int index) const;
    [[nodiscard]] int int_argument(int index) const { return static_cast<int>(argument(index)); }

    void read_memory(std::uint64_t address, void* into, std::size_t size) const;
    /// A null-terminated array of strings, cut short if it is huge.
    [[nodiscard]] Strings read_strings(std::uint64_t address) const;
    /// The absolute path that the arguments spell, not normalised.
    [[nodiscard]] std::string read_path(const FileArguments& where) const;

    /// The file that the arguments lead to in the caller's view, opened with O_PATH.
    [[nodiscard]] os::Descriptor find_file(const FileArguments& where, bool follow_link) const;
    [[nodiscard]] os::Descriptor find_file(const std::string& absolute_path,
                                           bool follow_link) const;
    /// A path below the caller's folder in /proc.
    [[nodiscard]] std::string proc_path(std::string_view name) const;
    /// Throws if the caller has gone, for then its number may have passed to a stranger.
    void require_waiting() const;

    /// Lets the kernel make the call.
    void proceed() const;
    /// Ends the call with an errno value, or with success for 0.
    void finish(int error) const;
    /// Ends the call by returning a copy of `file`.
    void finish_with(const os::Descriptor& file, bool close_on_exec) const;
    /// Puts a copy of `file` in the place of the caller's descriptor `number`.
    void replace_descriptor(int number, const os::Descriptor& file, bool close_on_exec) const;

private:
    explicit Call(Listener listener) : listener_(std::move(listener)) {}

    [[nodiscard]] std::string read_string(std::uint64_t address, std::size_t longest) const;
    [[nodiscard]] std::string spelled_path(const FileArguments& where) const;
    [[nodiscard]] std::string starting_point(const FileArguments& where) const;
    [[nodiscard]] int add_descriptor(const os::Descriptor& file, std::optional<int> number,
                                     bool close_on_exec) const;
    void respond(seccomp_notif_resp response) const;

    Listener listener_;
    seccomp_notif request_{};
};

/// What follows /proc/self/, in any of its spellings, if `path` starts with one.
[[nodiscard]] std::optional<std::string> own_proc_entry(std::string_view path);

}  // namespace pyext::sandbox
