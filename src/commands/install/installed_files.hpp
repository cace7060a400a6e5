#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// The files that the install steps write or leave out, beyond plain copies.
namespace pyext::commands {

/// Replaces `target` with a copy of the egg-info folder, without version-control folders.
/// Returns the files written.
Strings install_egg_info(const std::string& source, const std::string& target);

/// Copies the tree but for the `excluded` targets. Returns the files written.
Strings copy_tree_except(const std::string& source, const std::string& target,
                         const Strings& excluded);

/// The namespace packages and their parents, sorted.
[[nodiscard]] Strings with_parent_packages(const Strings& packages);

/// The `__init__` files, compiled ones too, that a `-nspkg.pth` file stands in for.
[[nodiscard]] Strings namespace_init_files(const std::string& install_dir, const Strings& packages,
                                           std::string_view cache_tag);

/// The line of a `-nspkg.pth` file that sets up `package`. `root` is a Python expression for the
/// folder that holds it.
[[nodiscard]] std::string namespace_pth_line(std::string_view package, std::string_view root);

/// The `#!` line, with its line break, that runs `command`.
[[nodiscard]] std::string script_header(const Strings& command);

/// What follows that line in the script for an entry point. Throws `ErrorKind::value`.
[[nodiscard]] std::string entry_point_script(std::string_view name, std::string_view target);

/// Writes a file that everyone whom the umask allows may run.
void write_script(const std::string& file, std::string_view content);

}  // namespace pyext::commands
