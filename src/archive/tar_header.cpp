#include "archive/tar_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string_view>

#include "os/text.hpp"

namespace pyext::archive {
namespace {

constexpr std::size_t tar_block_size = 512;
constexpr std::size_t tar_record_size = 20 * tar_block_size;

struct TarField {
    std::size_t offset;
    std::size_t width;
    std::string_view key{};  ///< In an extended header.
};

constexpr TarField tar_name{0, 100, "path"};
constexpr TarField tar_mode{100, 8};
constexpr TarField tar_user_id{108, 8, "uid"};
constexpr TarField tar_group_id{116, 8, "gid"};
constexpr TarField tar_size{124, 12, "size"};
constexpr TarField tar_time{136, 12, "mtime"};
constexpr TarField tar_checksum{148, 8};
constexpr TarField tar_type{156, 1};
constexpr TarField tar_link{157, 100, "linkpath"};
constexpr TarField tar_magic{257, 6};
constexpr TarField tar_version{263, 2};
constexpr TarField tar_user{265, 32, "uname"};
constexpr TarField tar_group{297, 32, "gname"};

/// `LENGTH KEY=VALUE\n`, where the length counts its own digits.
std::string extended_record(std::string_view key, std::string_view value) {
    const std::string rest = fmt::format(" {}={}\n", key, value);
    std::size_t length = rest.size();
    while (length != rest.size() + std::to_string(length).size()) {
        ++length;
    }
    return std::to_string(length) + rest;
}

struct TarBlock {
    std::string bytes = std::string(tar_block_size, '\0');
    std::string overflow{};

    void put_text(TarField field, std::string_view value) {
        value.copy(&bytes[field.offset], field.width);
        if (value.size() > field.width ||
            std::ranges::any_of(value, [](unsigned char byte) { return byte >= 0x80; })) {
            overflow += extended_record(field.key, value);
        }
    }

    void put_number(TarField field, std::uint64_t value) {
        const std::size_t digits = field.width - 1;
        const bool fits = value >> (3 * digits) == 0;
        put_text(field, fmt::format("{:0{}o}", fits ? value : 0, digits));
        if (!fits) {
            overflow += extended_record(field.key, std::to_string(value));
        }
    }
};

TarBlock fill_tar_block(const TarMember& member) {
    TarBlock block;
    block.put_text(tar_name, member.name);
    block.put_number(tar_mode, member.mode);
    block.put_number(tar_user_id, member.user_id);
    block.put_number(tar_group_id, member.group_id);
    block.put_number(tar_size, member.size);
    block.put_number(tar_time, static_cast<std::uint64_t>(member.time));
    block.put_text(tar_type, std::string{static_cast<char>(member.type)});
    block.put_text(tar_link, member.link_target);
    block.put_text(tar_magic, "ustar");
    block.put_text(tar_version, "00");
    block.put_text(tar_user, member.user);
    block.put_text(tar_group, member.group);
    // The checksum counts its own field as spaces.
    block.put_text(tar_checksum, std::string(tar_checksum.width, ' '));
    const unsigned sum =
        std::accumulate(block.bytes.begin(), block.bytes.end(), 0U,
                        [](unsigned total, unsigned char byte) { return total + byte; });
    block.put_text(tar_checksum, fmt::format("{:06o}{}", sum, '\0'));
    return block;
}

std::string zeros_up_to_multiple(std::uint64_t size, std::size_t unit) {
    std::string zeros((unit - (size % unit)) % unit, '\0');
    return zeros;
}

}  // namespace

std::string tar_header(const TarMember& member) {
    TarBlock block = fill_tar_block(member);
    if (block.overflow.empty()) {
        return block.bytes;
    }
    if (!text::is_utf8(block.overflow)) {
        block.overflow.insert(0, extended_record("hdrcharset", "BINARY"));
    }
    const TarBlock extended = fill_tar_block({.name = "PaxHeader",
                                              .type = TarType::extended,
                                              .mode = 0644,
                                              .size = block.overflow.size()});
    return extended.bytes + block.overflow + tar_padding(block.overflow.size()) + block.bytes;
}

std::string tar_padding(std::uint64_t size) { return zeros_up_to_multiple(size, tar_block_size); }

std::string tar_ending(std::uint64_t size) {
    constexpr std::size_t end_mark = 2 * tar_block_size;
    return std::string(end_mark, '\0') + zeros_up_to_multiple(size + end_mark, tar_record_size);
}

}  // namespace pyext::archive
