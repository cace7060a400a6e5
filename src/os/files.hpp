#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"

/// Functions that change files throw `Error::system`; questions about a missing file do not.
namespace pyext::os {

enum class FileType : std::uint8_t { missing, regular, directory, other };

/// Equal statuses mean that a file is unchanged, unless two writes fell into one clock tick.
struct FileStatus {
    FileType type = FileType::missing;
    unsigned mode = 0;  ///< Permission bits.
    std::uint64_t size = 0;
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t modified_ns = 0;
    std::int64_t changed_ns = 0;

    bool operator==(const FileStatus&) const = default;
};

/// Now, on the clock that stamps files. The exact clock runs ahead of it by up to a tick.
[[nodiscard]] std::int64_t file_clock_ns() noexcept;

/// Follows symbolic links.
[[nodiscard]] FileStatus status(const std::string& path);
[[nodiscard]] FileStatus status(const Descriptor& file);
[[nodiscard]] bool exists(const std::string& path);
[[nodiscard]] bool is_file(const std::string& path);
[[nodiscard]] bool is_directory(const std::string& path);
[[nodiscard]] bool is_symlink(const std::string& path);
[[nodiscard]] bool is_executable_file(const std::string& path);

/// What a symbolic link says; nothing, with `errno` set, if `path` is not one.
[[nodiscard]] std::optional<std::string> read_link(const std::string& path);

struct DirectoryEntry {
    std::string name;
    FileType type = FileType::missing;  ///< Of what a link leads to; `missing` if it dangles.
    bool is_symlink = false;
};

/// In the file system's own order, as `os.listdir`. An empty path is the current folder, and a
/// folder that is missing or forbidden is empty. A failing disk or a lack of descriptors throws.
/// `listed` gets the status of a folder that could be opened.
[[nodiscard]] std::vector<DirectoryEntry> list_directory(const std::string& path,
                                                         FileStatus* listed = nullptr);

/// The same without the types, which can cost a system call each.
[[nodiscard]] std::vector<std::string> list_names(const std::string& path);

[[nodiscard]] std::string read_file(const std::string& path);
[[nodiscard]] std::optional<std::string> read_file_if_present(const std::string& path);
/// Empty unless `path` is a regular file that can be read. It neither throws nor waits on a pipe.
[[nodiscard]] std::string read_regular_file(const std::string& path);
/// The same for its first `size` bytes.
[[nodiscard]] std::string read_start(const std::string& path, std::size_t size);

/// The largest config, manifest or description file that `read_text` accepts.
inline constexpr std::uint64_t max_text_file_size = std::uint64_t{64} << 20U;
/// A file that a person wrote: without a byte-order mark, and with LF line ends.
[[nodiscard]] std::string read_text(const std::string& path);

/// Overwrites in place. Use `publish_file` for anything that another process may read meanwhile.
void write_file(const std::string& path, std::string_view bytes, unsigned mode = 0666);
void make_directories(const std::string& path);
/// Removes a file or a whole tree, without following links. A missing path is fine.
void remove_tree(const std::string& path);
void rename(const std::string& from, const std::string& to);
/// Copies the rest of `from` to `to`, inside the kernel where it can.
void copy_contents(const Descriptor& from, const Descriptor& to);

}  // namespace pyext::os
