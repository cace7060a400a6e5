#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/text.hpp"

namespace pyext::os {

/// By its first bytes. False if it cannot be read.
[[nodiscard]] bool is_elf_file(const std::string& path);

/// What an executable or a shared library asks of the dynamic loader.
struct LoaderRequests {
    std::string loader;
    Strings needed;
    std::optional<std::string> rpath;  ///< Also searched for every library loaded later.
    std::optional<std::string> runpath;
};

/// Fills `buffer` from `offset` on, and gives the number of bytes: less than `size` at the end.
using ReadAt = std::function<std::size_t(void* buffer, std::size_t size, std::size_t offset)>;

/// Nothing unless it is an ELF file of this machine's word size. Of a `ReadAt`, the first GiB
/// counts.
[[nodiscard]] std::optional<LoaderRequests> read_loader_requests(const ReadAt& file);
[[nodiscard]] std::optional<LoaderRequests> read_loader_requests(const std::string& path);

}  // namespace pyext::os
