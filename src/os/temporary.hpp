#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Sixteen random hexadecimal digits.
[[nodiscard]] std::string random_name();

/// `TMPDIR` if that names a folder, else `/tmp`.
[[nodiscard]] std::string system_temporary_directory();

/// Whether `name` is one that the two classes below give, and so belongs in no archive.
[[nodiscard]] bool is_temporary_name(std::string_view name);

/// Removes the temporary files and folders that killed builds of this user have left in `folder`.
/// Those of a living process are locked, and stay.
void remove_abandoned(const std::string& folder);

/// A private folder, removed with its contents by the process that made it (never by a fork). If
/// that is killed, the next one to be made beside it removes it.
class TemporaryDirectory {
public:
    enum class Name : std::uint8_t { plain, hidden };

    /// Inside `parent`, or inside `TMPDIR` if that is empty.
    explicit TemporaryDirectory(const std::string& parent = {}, Name name = Name::plain);
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    /// Absolute.
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    pid_t owner_;
    Descriptor lock_;
};

/// A file that appears under its name whole or not at all. Until `commit`, whatever was there
/// stays; and where the file system allows, even a killed process leaves nothing behind.
class PendingFile {
public:
    explicit PendingFile(std::string target, unsigned mode = 0666);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// Open for reading and writing.
    [[nodiscard]] const Descriptor& file() const { return file_; }
    void commit();

private:
    [[nodiscard]] bool link_as(const std::string& name) const;

    std::string target_;
    std::string temporary_;
    Descriptor file_;
    bool has_name_ = false;
};

/// Writes a whole file through a `PendingFile`.
void publish_file(const std::string& path, std::string_view bytes, unsigned mode = 0666);

}  // namespace pyext::os
