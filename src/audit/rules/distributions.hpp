#pragma once

#include <string>

#include "audit/recording/message.hpp"

namespace pyext::audit {

/// The top-level modules of those `requirements` that are installed on `search_path`.
[[nodiscard]] Strings modules_provided_by(const Strings& requirements, const Strings& search_path);

/// The canonical name that a requirement starts with, however the rest is written.
[[nodiscard]] std::string name_required_by(const std::string& requirement);

/// Sends the name, version and requirements in the text of a METADATA file.
void send_identity(const std::string& metadata, const Send& send);
/// Sends each one in the text of an entry_points.txt, as "GROUP: NAME = VALUE".
void send_entry_points(const std::string& list, const Send& send);

}  // namespace pyext::audit
