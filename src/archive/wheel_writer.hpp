#pragma once

#include <string>
#include <vector>

#include "archive/zip_writer.hpp"

namespace pyext::archive {

/// Writes the members and their RECORD, which replaces any that is among them. Folder by folder,
/// files come before subfolders, and the files directly in a `.dist-info` folder come last.
/// Throws `ErrorKind::file` if `path` does not end in the name of a wheel.
void write_wheel(const std::string& path, std::vector<ZipMember> members,
                 const ZipOptions& options = {});

}  // namespace pyext::archive
