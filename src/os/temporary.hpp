#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Sixteen random hexadecimal digits.
[[nodiscard]] std::string random_name();

/// A private folder, removed with its contents by the process that made it (never by a fork).
class TemporaryDirectory {
public:
    /// Inside `parent`, or inside `TMPDIR` if that is empty.
    explicit TemporaryDirectory(const std::string& parent = {});
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    TemporaryDirectory(TemporaryDirectory&&) = delete;
    TemporaryDirectory& operator=(TemporaryDirectory&&) = delete;
    ~TemporaryDirectory();

    /// Absolute.
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
    pid_t owner_;
};

/// A file that appears under its name whole or not at all. Until `commit`, whatever was there
/// stays; and where the file system allows, even a killed process leaves nothing behind.
class PendingFile {
public:
    explicit PendingFile(std::string target, unsigned mode = 0666);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    PendingFile(PendingFile&&) = delete;
    PendingFile& operator=(PendingFile&&) = delete;
    ~PendingFile();

    /// Open for reading and writing.
    [[nodiscard]] const Descriptor& file() const { return file_; }
    void commit();

private:
    std::string target_;
    std::string temporary_;
    Descriptor file_;
    bool has_name_ = false;
};

/// Writes a whole file through a `PendingFile`.
void publish_file(const std::string& path, std::string_view bytes, unsigned mode = 0666);

}  // namespace pyext::os
