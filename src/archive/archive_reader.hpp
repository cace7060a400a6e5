#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "os/descriptor.hpp"

namespace pyext::archive {

/// A member as the archive describes it. Nothing in it can be trusted.
struct ArchivedMember {
    enum class Kind : std::uint8_t { file, folder, symlink, hard_link, other };

    Kind kind = Kind::other;
    std::string name{};
    std::string link_target{};
    std::uint64_t size = 0;
    unsigned mode = 0;
    std::int64_t modified_seconds = 0;
    long modified_nanoseconds = 0;
};

/// Reads a tar (plain, gzip, bzip2 or xz) or a zip through libarchive, which is loaded at the first
/// use. Damage throws `ErrorKind::file`. It belongs to the thread that made it.
class ArchiveReader {
public:
    explicit ArchiveReader(const std::string& path);
    ArchiveReader(const ArchiveReader&) = delete;
    ArchiveReader& operator=(const ArchiveReader&) = delete;
    ~ArchiveReader();

    [[nodiscard]] std::optional<ArchivedMember> next();
    /// Writes the content of `member`, the latest one, and never more than it declared.
    void extract(const ArchivedMember& member, const os::Descriptor& output);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pyext::archive
