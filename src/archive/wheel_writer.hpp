#pragma once

#include <string>
#include <vector>

#include "archive/zip_writer.hpp"

namespace pyext::archive {

/// Folder by folder, files before subfolders; but the files directly in a `.dist-info` folder last.
[[nodiscard]] std::vector<ZipMember> in_wheel_order(std::vector<ZipMember> members);

/// Writes the members in that order, and their RECORD, which replaces any that is among them.
/// Throws `ErrorKind::file` if `path` does not end in the name of a wheel.
void write_wheel(const std::string& path, std::vector<ZipMember> members,
                 const ZipOptions& options = {});

}  // namespace pyext::archive
