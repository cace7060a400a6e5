#pragma once

#include <string_view>

/// The forms of the strings in pyproject.toml. Each function is a `schema::Format`.
namespace pyext::project::formats {

void project_name(std::string_view value);
void version(std::string_view value);
void specifiers(std::string_view value);
void requirement(std::string_view value);
void license_expression(std::string_view value);
void email(std::string_view value);
void url(std::string_view value);
void dynamic_field(std::string_view value);

void entry_point_group(std::string_view value);
void entry_point_name(std::string_view value);
void entry_point_target(std::string_view value);

void dotted_name(std::string_view value);
/// Like `dotted_name`, but dashes may stand inside, as in "name-stubs".
void module_name(std::string_view value);
/// Also PEP 561's `NAME-stubs`.
void package_name(std::string_view value);
void package_name_or_empty(std::string_view value);
void package_name_or_star(std::string_view value);

}  // namespace pyext::project::formats
