#include "standards/entry_points.hpp"

#include <fmt/format.h>

#include "standards/lexical.hpp"
#include "standards/scanner.hpp"

namespace pyext::standards {
namespace {

std::string scan_dotted(Scanner& scanner) {
    const auto name = scanner.take_while([](char c) { return is_word(c) || c == '.'; });
    scanner.skip_whitespace();
    return std::string(name);
}

}  // namespace

std::optional<ObjectReference> ObjectReference::try_parse(std::string_view text) {
    Scanner scanner("object reference", text::rstrip(text));
    ObjectReference reference;
    reference.module = scan_dotted(scanner);
    if (reference.module.empty()) {
        return std::nullopt;
    }
    if (scanner.take(":")) {
        scanner.skip_whitespace();
        reference.attribute = scan_dotted(scanner);
        if (reference.attribute.empty()) {
            return std::nullopt;
        }
    }
    if (scanner.at_end()) {
        return reference;
    }
    if (!scanner.take("[") || !scanner.rest().ends_with(']')) {
        return std::nullopt;
    }
    for (const std::string& extra : text::split(text::strip(scanner.rest(), "]"), ",")) {
        if (!text::strip(extra).empty()) {
            reference.extras.emplace_back(text::strip(extra));
        }
    }
    return reference;
}

std::vector<EntryPoint> parse_entry_points(std::string_view text, Malformed malformed,
                                           std::optional<std::string_view> group) {
    if (group && text::splitlines(std::string(*group) + "]").size() > 1) {
        reject("entry point group", *group, "it must fit on one line");
    }
    std::vector<EntryPoint> entry_points;
    RepeatedText groups("entry_points");
    const Strings lines = content_lines(text);
    for (const std::string& line : lines) {
        if (line.starts_with('[') && line.ends_with(']')) {
            group = text::strip(line, "[]");
            continue;
        }
        if (!group) {
            continue;
        }
        const auto [name, value, has_value] = text::partition(line, "=");
        if (has_value && ObjectReference::try_parse(text::strip(value))) {
            groups.add(*group);
            entry_points.push_back({std::string(*group), std::string(text::strip(name)),
                                    std::string(text::strip(value))});
        } else if (malformed == Malformed::reject) {
            reject("entry point", line, "expected 'name = package.module:object'");
        }
    }
    return entry_points;
}

std::string render_entry_points(std::vector<EntryPoint> entry_points) {
    std::ranges::sort(entry_points);
    std::string text;
    const EntryPoint* previous = nullptr;
    for (const auto& entry : entry_points) {
        if (!text::is_utf8(entry.group + " " + entry.name + " " + entry.value)) {
            reject("entry point", entry.name, "it is not valid Unicode");
        }
        if (previous == nullptr || previous->group != entry.group) {
            text += fmt::format("{}[{}]\n", previous == nullptr ? "" : "\n", entry.group);
        } else if (previous->name == entry.name) {
            reject("entry point", entry.name,
                   fmt::format("the group {} has it twice", excerpt(entry.group)));
        }
        text += fmt::format("{} = {}\n", entry.name, entry.value);
        previous = &entry;
    }
    return text;
}

}  // namespace pyext::standards
