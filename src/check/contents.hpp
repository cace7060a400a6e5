#pragma once

#include <string>
#include <vector>

#include "archive/zip_member.hpp"
#include "os/text.hpp"

/// What the names of a wheel's members say about its modules.
namespace pyext::check {

using Members = std::vector<archive::ZipMember>;

/// Where a member goes, relative to site-packages; empty for a script, a header or a data file.
[[nodiscard]] std::string installed_name(const std::string& member);

/// "a.b" for `a/b.abi3.so`. Empty unless a Python with these extension `suffixes` could import it.
[[nodiscard]] std::string compiled_module_name(const std::string& member, const Strings& suffixes);

/// The modules at the top, and the packages that are inside no other.
[[nodiscard]] Strings top_level_names(const Members& members);

/// Those of the dotted names in `extensions` for which `members`, by name, has no compiled module.
[[nodiscard]] Strings lost_extensions(const Strings& extensions, const Strings& members);

/// The files below `folder`, as the members of a wheel.
[[nodiscard]] Members members_below(const std::string& folder);

/// Copies into `folder` what an installer would put in site-packages.
void lay_out(const Members& members, const std::string& folder);

}  // namespace pyext::check
