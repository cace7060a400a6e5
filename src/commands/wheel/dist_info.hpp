#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "archive/zip_member.hpp"
#include "os/text.hpp"
#include "standards/tags.hpp"

/// A wheel's `.dist-info` folder.
namespace pyext::commands {

/// The normal form; or, for what is no version, the text with dashes for its odd characters.
[[nodiscard]] std::string lenient_version(std::string_view version);

/// Throws `ErrorKind::value` unless it can be the build tag in a wheel's name.
void check_build_number(std::string_view build_number);

/// The text of the WHEEL file.
[[nodiscard]] std::string wheel_description(std::string_view generator, std::string_view is_pure,
                                            const std::optional<std::string>& build_number,
                                            const standards::Tag& tag);

/// What a wheel needs of `egg_info`, and the licences, by their names inside `.dist-info`.
[[nodiscard]] std::vector<archive::ZipMember> dist_info_members(const std::string& egg_info,
                                                                const Strings& licence_files);

/// Replaces `dist_info` with those files, and removes `egg_info`.
void egg_info_to_dist_info(const std::string& egg_info, const std::string& dist_info,
                           const Strings& licence_files);

}  // namespace pyext::commands
