#include "standards/core_metadata.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/path.hpp"
#include "standards/lexical.hpp"
#include "standards/metadata_fields.hpp"

namespace pyext::standards {
namespace {

constexpr std::string_view continuation_indent = "        ";
constexpr std::size_t max_field_mebibytes = 4;

/// Indents the lines of `value` that a mail parser would take for another field or for the end of
/// the fields.
std::string folded(std::string_view value) {
    constexpr std::string_view breaks = "\r\n";
    // A final carriage return joins the newline that ends the field, which is harmless.
    if (value.ends_with('\n')) {
        value = value.substr(0, value.find_last_not_of(breaks) + 1);
    }
    std::string text;
    for (std::size_t i = 0; i < value.size(); ++i) {
        text += value[i];
        if (breaks.find(value[i]) == std::string_view::npos || i + 1 == value.size()) {
            continue;
        }
        const char next = value[i + 1];
        if (next != ' ' && next != '\t' && value.substr(i, 2) != "\r\n") {
            text += continuation_indent;
        }
    }
    return text;
}

/// A file outside the project is known by its last component alone.
std::string license_file_name(std::string_view file) {
    const std::string normal = path::normalize(file);
    return text::contains(normal, "../") ? path::basename(normal) : normal;
}

std::string field_text(FieldForm form, const std::string& value) {
    if (form == FieldForm::path) {
        return license_file_name(value);
    }
    if (form == FieldForm::indented) {
        return indent_continuation_lines(value);
    }
    if (form == FieldForm::first_line && value.find('\n') != std::string::npos) {
        return std::string(text::partition(text::strip(value), "\n").before);
    }
    return value;
}

void check_field_text(std::string_view keyword, std::string_view value) {
    if (value.size() > max_field_mebibytes << 20U && keyword != "long_description") {
        throw Error(ErrorKind::value,
                    fmt::format("the text is past the limit of {} MiB", max_field_mebibytes))
            .at(keyword);
    }
    // Installers cannot read metadata that is not UTF-8.
    if (text::is_utf8(value)) {
        return;
    }
    while (const std::size_t length = text::character_length(value)) {
        value.remove_prefix(length);
    }
    throw Error(ErrorKind::value,
                "the text is not valid Unicode at " + excerpt(value.substr(0, 20)))
        .at(keyword)
        .with_hint("if it comes from a file, read that in the encoding that it was saved in");
}

std::string field_lines(const MetadataField& field, Strings values) {
    if (field.form == FieldForm::joined) {
        values = {text::join(values, ",")};
    }
    std::string lines;
    for (const auto& value : values) {
        if (value.empty() && field.form != FieldForm::plain) {
            continue;
        }
        lines += fmt::format("{}: {}\n", field.header, folded(field_text(field.form, value)));
    }
    return lines;
}

std::string dynamic_lines(const CoreMetadata& metadata) {
    std::set<std::string> headers;
    for (const auto& field : metadata_fields) {
        if (field.can_be_dynamic && metadata.dynamic.contains(field.attribute)) {
            headers.insert(text::lower(field.header));
        }
    }
    Strings ordered(headers.begin(), headers.end());
    // setuptools' order is alphabetical but for this pair.
    const auto expression = std::ranges::find(ordered, "license-expression");
    if (expression != ordered.end() && headers.contains("license-file")) {
        std::iter_swap(expression, expression + 1);
    }
    std::string lines;
    for (const auto& header : ordered) {
        lines += "Dynamic: " + header + "\n";
    }
    return lines;
}

std::string_view only_value(const MetadataFields& fields, std::string_view attribute) {
    const auto found = fields.find(attribute);
    return found == fields.end() || found->second.empty() ? std::string_view()
                                                          : found->second.front();
}

}  // namespace

Strings dynamic_attributes() {
    Strings attributes;
    for (const auto& field : metadata_fields) {
        if (field.can_be_dynamic) {
            attributes.emplace_back(field.attribute);
        }
    }
    return attributes;
}

std::string render_core_metadata(const CoreMetadata& metadata) {
    for (const auto& [attribute, values] : metadata.fields) {
        for (const std::string& value : values) {
            check_field_text(attribute, value);
        }
    }
    const bool has_expression = !only_value(metadata.fields, "license_expression").empty();
    std::string text;
    for (const auto& field : metadata_fields) {
        if (field.form == FieldForm::elsewhere ||
            (field.attribute == "license" && has_expression)) {
            continue;
        }
        const auto values = metadata.fields.find(field.attribute);
        if (values != metadata.fields.end()) {
            text += field_lines(field, values->second);
        }
    }
    text += render_dependency_fields(metadata.dependencies);
    text += dynamic_lines(metadata);
    if (const auto body = only_value(metadata.fields, "long_description"); !body.empty()) {
        text += fmt::format("\n{}{}", body, body.ends_with('\n') ? "" : "\n");
    }
    return text;
}

std::string indent_continuation_lines(std::string_view text) {
    std::string indented;
    for (const std::string& line : text::splitlines(text)) {
        const auto rest = text.substr(line.size());
        const std::size_t break_length =
            rest.starts_with("\r\n") ? 2 : text::character_length(rest);
        indented += text.substr(0, line.size() + break_length);
        if (break_length > 0) {
            indented += continuation_indent;
        }
        text = rest.substr(break_length);
    }
    return indented;
}

}  // namespace pyext::standards
