#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"

/// The names and small files of an egg-info folder.
namespace pyext::commands {

/// Throws `ErrorKind::option` unless a requirement could name this project.
void check_egg_name(std::string_view name);

/// What build and date tags become at the end of a normalised version: "dev" gives ".dev0".
[[nodiscard]] std::string normal_version_tags(std::string_view tags);

/// `version` followed by `tags`, unless an earlier egg_info has put them there in either form.
[[nodiscard]] std::string with_version_tags(std::string_view version, std::string_view tags);

/// "NAME-VERSION-pyX.Y", and "-PLATFORM" unless that is empty.
[[nodiscard]] std::string egg_basename(std::string_view name, std::string_view version,
                                       std::string_view python, std::string_view platform);

/// The text of top_level.txt, from dotted names.
[[nodiscard]] std::string top_level_text(const Strings& modules);

/// Leaves `zip-safe` or `not-zip-safe` in `folder`, or neither if nothing is known.
void write_safety_flag(const std::string& folder, std::optional<bool> is_safe);

/// Throws `ErrorKind::general` unless this `__init__.py` can stand for an old-style namespace.
void require_namespace_declaration(const std::string& init_file);

}  // namespace pyext::commands
