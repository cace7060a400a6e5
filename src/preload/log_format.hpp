#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ipc/variables.hpp"

/// The log that the preloaded library writes and the executor reads: one block of shared memory for
/// a command and all its children. It is never stored, and both sides come from one build.
namespace pyext::preload {

inline constexpr std::uint64_t log_capacity = std::uint64_t{64} << 20U;
inline constexpr std::size_t longest_path = 4096;

struct LogHeader {
    std::uint64_t used;  ///< Bytes claimed so far, this header included; may pass the capacity.
    std::uint64_t directory_device;  ///< Of the folder that relative paths start from.
    std::uint64_t directory_inode;
    /// If not empty, a folder of replacements for objects and sources, each named by
    /// `redirect_name`.
    std::array<char, longest_path> redirects;
    /// Set for a guess, which must not run a script that poses as a part of the toolchain.
    bool forbids_scripts;
    /// Below a wrapper: the words, each ending in a null byte, of the command that is to stand in
    /// for a compiler. It gets the value of `ipc::file_log_variable`, the compiler's path and the
    /// compiler's argv.
    std::array<char, 4 * longest_path> launcher;
    /// That is done only where an argument ends like this.
    std::array<char, 256> output_name;
};

enum class Operation : std::uint8_t {
    started,        ///< A program began; the subject is its `argv[0]`.
    launched,       ///< A program is about to be started.
    launch_failed,  ///< And then was not.
    loaded,         ///< An executable or shared library.
    read,
    listed,
    probed,
    written,
    resolved,  ///< The subject, a null byte, and its real path.
    variable,
    clock,
    network,
    lost,  ///< Something happened that cannot be described.
};

enum class Answer : std::uint8_t { found, missing, unknown };

/// Followed by its subject and a null byte, and padded to a multiple of eight bytes.
struct LogRecord {
    std::uint32_t size;     ///< Set last, so 0 marks a record that is still being written.
    std::uint32_t program;  ///< The offset of the `started` record of the program that wrote it.
    Operation operation;
    Answer answer;
    bool is_fresh;  ///< See `is_fresh`.
    // The rest is the status of a file that was opened, at that moment.
    std::uint32_t mode;
    std::uint64_t file_size;
    std::uint64_t device;
    std::uint64_t inode;
    std::int64_t modified_ns;
    std::int64_t changed_ns;
};

inline constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

/// Whether a file changed so recently that another write could leave its times as they are.
/// `now_ns` must come from CLOCK_REALTIME_COARSE, which file systems use. Some of them count in
/// steps of two seconds.
[[nodiscard]] constexpr bool is_fresh(std::int64_t changed_ns, std::int64_t now_ns) {
    const bool is_coarse = changed_ns % nanoseconds_per_second == 0;
    return changed_ns + (is_coarse ? 2 * nanoseconds_per_second : 0) >= now_ns;
}

/// A path's FNV-1a hash as sixteen letters and a null byte.
[[nodiscard]] constexpr std::array<char, 17> redirect_name(std::string_view path) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : path) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    std::array<char, 17> name{};
    for (std::size_t index = 0; index < 16; ++index, hash >>= 4U) {
        name[index] = static_cast<char>('a' + (hash & 15U));
    }
    return name;
}

}  // namespace pyext::preload
