#pragma once

#include <string>
#include <string_view>

/// The normal forms of project names, extras and versions in metadata and in file names.
namespace pyext::standards {

bool is_name_character(char c);

/// Whether PEP 508 allows `name` for a project or an extra.
bool is_valid_name(std::string_view name);

/// PEP 503: "My_Pkg.x" gives "my-pkg-x".
std::string canonical_name(std::string_view name);

/// Turns each run of characters that a name cannot have into a dash: "My Pkg_x" gives "My-Pkg_x".
std::string safe_name(std::string_view name);

/// The name in a wheel's file name: "My Pkg.x" gives "my_pkg_x".
std::string safer_name(std::string_view name);

/// PEP 685, for any text: "_My Extra" gives "my-extra".
std::string safe_extra(std::string_view extra);

/// Turns each run of characters other than letters, digits and `kept` into one `filler`.
std::string collapse_name(std::string_view name, std::string_view kept, char filler);

/// A Python identifier: "1a.b" gives "_1a_b".
std::string safe_identifier(std::string_view name);

/// Makes a name or version fit between the dashes of a file name.
std::string filename_component(std::string_view text);

/// The normal form of a version whose parts may be separated by spaces or other punctuation. Throws
/// `Error`.
std::string safe_version(std::string_view version);

/// Like `safe_version`, but keeps what is no version in a local label: "1.2ubuntu" gives
/// "1.2.dev0+sanitized.ubuntu".
std::string best_effort_version(std::string_view version);

/// The stem of an sdist's name: "My.Pkg" and "1.0-2" give "my_pkg-1.0.post2". An invalid version is
/// kept as it is.
std::string full_name(std::string_view name, std::string_view version);

}  // namespace pyext::standards
