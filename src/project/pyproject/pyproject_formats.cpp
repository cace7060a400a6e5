#include "project/pyproject/pyproject_formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/error.hpp"
#include "standards/entry_points.hpp"
#include "standards/lexical.hpp"
#include "standards/license_expression.hpp"
#include "standards/names.hpp"
#include "standards/repair.hpp"

namespace pyext::project::formats {
namespace {

void require_form(bool is_met, std::string_view value, std::string_view form) {
    if (!is_met) {
        throw Error(ErrorKind::value, fmt::format("{} is not {}", standards::excerpt(value), form));
    }
}

bool has_host(std::string_view after_scheme) {
    return after_scheme.size() > 2 && after_scheme.starts_with("//") &&
           !text::contains("/?#", after_scheme.substr(2, 1));
}

bool is_module_name(std::string_view value) {
    return !value.starts_with('-') && !value.ends_with('-') && !value.ends_with("-stubs") &&
           standards::is_dotted_identifier(text::replace(value, "-", "_"));
}

}  // namespace

void project_name(std::string_view value) {
    require_form(standards::is_valid_name(value), value,
                 "a name of letters and digits with '.', '_' or '-' between them");
}

void version(std::string_view value) { standards::repair_version(value); }

void specifiers(std::string_view value) { standards::repair_specifiers(value); }

void requirement(std::string_view value) { standards::repair_requirement(value); }

void license_expression(std::string_view value) { standards::canonical_license_expression(value); }

void email(std::string_view value) {
    const auto [user, domain, has_at] = text::partition(value, "@");
    const std::size_t dot = domain.find('.', 1);
    const bool has_dot_inside = dot != std::string_view::npos && dot + 1 < domain.size();
    require_form(!user.empty() && has_dot_inside && !text::contains(domain, "@"), value,
                 "an email address");
}

void url(std::string_view value) {
    const auto [scheme, rest, has_colon] = text::partition(text::lstrip(value), ":");
    const bool has_scheme = has_colon && !scheme.empty() && text::is_alpha(scheme.front()) &&
                            std::ranges::all_of(scheme, [](char c) {
                                return text::is_alnum(c) || c == '+' || c == '-' || c == '.';
                            });
    const bool is_bare_host = !value.starts_with('\\') && !text::contains(value, "@") &&
                              has_host("//" + std::string(value));
    require_form(has_scheme ? has_host(rest) : is_bare_host, value, "a URL");
}

void dynamic_field(std::string_view value) {
    const Strings fields = {
        "version",     "description",   "readme",       "requires-python",
        "license",     "license-files", "authors",      "maintainers",
        "keywords",    "classifiers",   "urls",         "scripts",
        "gui-scripts", "entry-points",  "dependencies", "optional-dependencies"};
    if (text::is_among(value, fields)) {
        return;
    }
    const auto near = value == "name" ? std::nullopt : text::nearest(value, fields);
    throw Error(ErrorKind::value, standards::excerpt(value) + " is not a field that can be dynamic")
        .with_hint(near ? fmt::format("did you mean '{}'?", *near) : "");
}

void entry_point_group(std::string_view value) {
    const bool is_met = std::ranges::all_of(text::split(value, "."), [](const std::string& word) {
        return !word.empty() && std::ranges::all_of(word, standards::is_word);
    });
    require_form(is_met, value, "a group's name, which has words joined by dots");
}

void entry_point_name(std::string_view value) {
    const bool is_one_line = text::splitlines(value).size() == 1 && text::strip(value) == value;
    require_form(is_one_line && !value.starts_with('[') && !text::contains(value, "="), value,
                 "an entry point's name, which is one line without '=' or a leading '['");
}

void entry_point_target(std::string_view value) {
    const auto target = standards::ObjectReference::try_parse(text::strip(value));
    const bool is_met =
        target && standards::is_dotted_identifier(target->module) &&
        (target->attribute.empty() || standards::is_dotted_identifier(target->attribute)) &&
        std::ranges::all_of(target->extras, standards::is_valid_name);
    require_form(is_met, value, "of the form 'package.module:object'");
}

void dotted_name(std::string_view value) {
    require_form(standards::is_dotted_identifier(value), value,
                 "of the form 'package.module.name'");
}

void module_name(std::string_view value) {
    require_form(is_module_name(value), value, "a module's dotted name");
}

void package_name(std::string_view value) {
    constexpr std::string_view stubs = "-stubs";
    const bool is_of_stubs = value.ends_with(stubs) &&
                             standards::is_identifier(value.substr(0, value.size() - stubs.size()));
    require_form(is_of_stubs || is_module_name(value), value, "a package's dotted name");
}

void package_name_or_empty(std::string_view value) {
    if (!value.empty()) {
        package_name(value);
    }
}

void package_name_or_star(std::string_view value) {
    if (value != "*") {
        package_name(value);
    }
}

}  // namespace pyext::project::formats
