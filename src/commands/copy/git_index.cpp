#include "commands/copy/git_index.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <optional>

#include "os/sha1.hpp"
#include "os/sha256.hpp"

namespace pyext::commands {
namespace {

constexpr std::size_t index_header_size = 12;
/// An entry starts with ten numbers, and goes on with the object's hash, flags and the name.
constexpr std::size_t entry_numbers_size = 40;
enum IndexField : std::uint8_t {
    changed_seconds = 0,
    changed_nanoseconds = 4,
    modified_seconds = 8,
    modified_nanoseconds = 12,
    device_number = 16,
    inode_number = 20,
    owner_number = 28,
    group_number = 32,
    file_size = 36,
};
constexpr unsigned assume_valid_flag = 0x80;
constexpr unsigned extended_flag = 0x40;
/// Version 4 stores only how each name differs from the last, so names can outgrow the file.
constexpr std::size_t most_name_bytes = std::size_t{256} << 20U;

std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t number = 0;
    for (const char byte : bytes.substr(offset, 4)) {
        number = (number << 8U) | static_cast<unsigned char>(byte);
    }
    return number;
}

std::optional<std::size_t> take_varint(std::string_view& rest) {
    for (std::size_t number = 0; !rest.empty() && number <= PATH_MAX;) {
        const auto byte = static_cast<unsigned char>(rest.front());
        rest.remove_prefix(1);
        number |= byte & 0x7fU;
        if ((byte & 0x80U) == 0) {
            return number;
        }
        number = (number + 1) << 7U;
    }
    return std::nullopt;
}

}  // namespace

GitIndex::GitIndex(std::string bytes, std::size_t hash_size)
    : bytes_(std::move(bytes)), hash_size_(hash_size) {
    if (!read_entries()) {
        entries_.clear();
    }
}

bool GitIndex::read_entries() {
    if (!bytes_.starts_with("DIRC") || bytes_.size() < index_header_size + hash_size_) {
        return false;
    }
    const std::uint32_t version = big_endian_at(bytes_, 4);
    const std::string_view body(bytes_.data(), bytes_.size() - hash_size_);
    const std::size_t flags_at = entry_numbers_size + hash_size_;
    std::size_t offset = index_header_size;
    std::size_t name_bytes = 0;
    std::string name;
    for (std::uint32_t left = big_endian_at(bytes_, 8); left > 0; --left) {
        if (offset + flags_at + 4 > body.size() || name_bytes > most_name_bytes) {
            return false;
        }
        const bool is_extended =
            (static_cast<unsigned char>(body[offset + flags_at]) & extended_flag) != 0;
        std::string_view rest = body.substr(offset + flags_at + (is_extended ? 4 : 2));
        const auto dropped = version == 4 ? take_varint(rest) : name.size();
        const std::size_t length = rest.find('\0');
        if (!dropped || *dropped > name.size() || length == std::string_view::npos) {
            return false;
        }
        name.replace(name.size() - *dropped, *dropped, rest.substr(0, length));
        name_bytes += name.size();
        entries_.push_back({name, offset});
        const std::size_t size = body.size() - rest.size() + length + 1 - offset;
        offset += version == 4 ? size : (size + 7) / 8 * 8;
    }
    return version >= 2 && version <= 4;
}

void GitIndex::name_by_inode(const std::map<std::uint32_t, std::string>& names) {
    for (Entry& entry : entries_) {
        const auto found = names.find(big_endian_at(bytes_, entry.offset + inode_number));
        if (entry.name.empty() && found != names.end()) {
            entry.name = found->second;
        }
    }
}

bool GitIndex::describes(const Entry& entry, const struct stat& file) const {
    const auto holds = [&](IndexField field, auto value) {
        return big_endian_at(bytes_, entry.offset + field) == static_cast<std::uint32_t>(value);
    };
    return holds(changed_seconds, file.st_ctim.tv_sec) &&
           holds(changed_nanoseconds, file.st_ctim.tv_nsec) &&
           holds(modified_seconds, file.st_mtim.tv_sec) &&
           holds(modified_nanoseconds, file.st_mtim.tv_nsec) && holds(inode_number, file.st_ino) &&
           has_size_of(entry, file);
}

bool GitIndex::has_size_of(const Entry& entry, const struct stat& file) const {
    return big_endian_at(bytes_, entry.offset + file_size) ==
           static_cast<std::uint32_t>(file.st_size);
}

void GitIndex::describe(const Entry& entry, const struct stat& file) {
    const auto put = [&](IndexField field, auto value) {
        for (unsigned place = 0; place < 4; ++place) {
            bytes_[entry.offset + field + place] =
                static_cast<char>(static_cast<std::uint32_t>(value) >> (24 - (8 * place)));
        }
    };
    put(changed_seconds, file.st_ctim.tv_sec);
    put(changed_nanoseconds, file.st_ctim.tv_nsec);
    put(modified_seconds, file.st_mtim.tv_sec);
    put(modified_nanoseconds, file.st_mtim.tv_nsec);
    put(device_number, file.st_dev);
    put(inode_number, file.st_ino);
    put(owner_number, file.st_uid);
    put(group_number, file.st_gid);
    put(file_size, file.st_size);
}

void GitIndex::assume_unchanged(const Entry& entry) {
    char& flags = bytes_[entry.offset + entry_numbers_size + hash_size_];
    flags = static_cast<char>(static_cast<unsigned char>(flags) | assume_valid_flag);
}

void GitIndex::update_checksum() {
    bytes_.resize(bytes_.size() - std::min(hash_size_, bytes_.size()));
    if (hash_size_ == sha1_size) {
        bytes_ += os::sha1(bytes_);
    } else {
        const os::Digest digest = os::sha256(bytes_);
        bytes_.append(digest.begin(), digest.end());
    }
}

}  // namespace pyext::commands
