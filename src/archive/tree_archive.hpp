#pragma once

#include <optional>
#include <string>

#include "archive/zip_writer.hpp"

/// Archives of a whole folder, as sdist and bdist_dumb make them. Members are named by their paths,
/// starting with `folder`. The bytes depend only on names, contents and execute bits, and an
/// archive appears whole or not at all.
namespace pyext::archive {

/// The account that owns a tar's members, if this machine knows it. Otherwise that is 0, unnamed.
struct TarOwner {
    std::string user{};
    std::string group{};
};

/// Symbolic links are stored as links.
void write_tree_as_tar(const std::string& path, const std::string& folder,
                       std::optional<int> gzip_level, const TarOwner& owner = {});

/// A link to a file is stored as that file, and a link to a folder as an empty folder.
void write_tree_as_zip(const std::string& path, const std::string& folder,
                       const ZipOptions& options);

}  // namespace pyext::archive
