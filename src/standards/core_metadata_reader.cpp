#include <algorithm>

#include "standards/core_metadata.hpp"
#include "standards/lexical.hpp"
#include "standards/metadata_fields.hpp"

namespace pyext::standards {
namespace {

struct MailMessage {
    std::vector<std::pair<std::string, std::string>> headers;  ///< Names are in lower case.
    std::string_view body;
};

MailMessage split_message(std::string_view text) {
    MailMessage message;
    while (!text.empty()) {
        auto [line, rest, has_more] = text::partition(text, "\n");
        if (line.ends_with('\r')) {
            line.remove_suffix(1);
        }
        const auto [name, value, has_colon] = text::partition(line, ":");
        if ((line.starts_with(' ') || line.starts_with('\t')) && !message.headers.empty()) {
            message.headers.back().second.append("\n").append(line);
        } else if (has_colon && name.find(' ') == std::string_view::npos) {
            message.headers.emplace_back(text::lower(name), text::lstrip(value));
        } else {
            break;
        }
        text = rest;
    }
    message.body = text::strip(text);
    return message;
}

/// Undoes `indent_continuation_lines`, whatever the width of the indentation.
std::string without_common_indent(std::string_view value) {
    const auto lines = text::split(value, "\n");
    std::size_t margin = std::string_view::npos;
    for (std::size_t i = 1; i < lines.size(); ++i) {
        margin = std::min(margin, lines[i].find_first_not_of(" \t"));
    }
    std::string text(lines.front());
    for (std::size_t i = 1; i < lines.size(); ++i) {
        text += '\n';
        if (!text::strip(lines[i], " \t").empty()) {
            text += lines[i].substr(margin);
        }
    }
    return text;
}

void add_field_value(MetadataFields& fields, const MetadataField& field, const std::string& value) {
    auto& values = fields[std::string(field.attribute)];
    if (field.form == FieldForm::joined) {
        for (const std::string& item : text::split(value, ",")) {
            values.emplace_back(item);
        }
    } else if (field.form == FieldForm::indented || field.attribute == "long_description") {
        values.push_back(without_common_indent(value));
    } else {
        values.push_back(value);
    }
}

}  // namespace

MetadataFields parse_core_metadata(std::string_view text) {
    constexpr std::string_view placeholder = "UNKNOWN";
    const MailMessage message = split_message(text);
    MetadataFields fields;
    for (const auto& field : metadata_fields) {
        const std::string wanted = text::lower(field.header);
        for (const auto& [name, value] : message.headers) {
            if (name == wanted && value != placeholder) {
                add_field_value(fields, field, value);
            }
        }
    }
    if (!message.body.empty() && message.body != placeholder) {
        fields.try_emplace("long_description", 1, std::string(message.body));
    }
    return fields;
}

}  // namespace pyext::standards
