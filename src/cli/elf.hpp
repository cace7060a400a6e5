#pragma once

#include <optional>
#include <string>

#include "os/text.hpp"

namespace pyext::cli {

/// What an executable asks of the dynamic loader.
struct LoaderRequests {
    std::string loader;
    Strings needed;
    std::optional<std::string> rpath;  ///< Also searched for every library loaded later.
    std::optional<std::string> runpath;
};

/// Nothing unless `path` is an ELF file of this machine's word size.
[[nodiscard]] std::optional<LoaderRequests> read_loader_requests(const std::string& path);

}  // namespace pyext::cli
