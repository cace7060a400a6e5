#include "repair/diagnostics.hpp"

#include <optional>

#include "exec/progress/report_formats.hpp"
#include "os/text.hpp"

namespace pyext::repair {
namespace {

/// From `FILE:LINE:COLUMN: error: MESSAGE`, where the column may be missing.
std::optional<Diagnostic> read_heading(std::string_view line) {
    for (const std::string_view label : {": fatal error: ", ": error: ", ": warning: "}) {
        const auto [place, message, found] = text::partition(line, label);
        const Strings parts = text::split(place, ":");
        if (found && parts.size() > 1 && text::to_integer(parts[1])) {
            return Diagnostic{.file = parts[0],
                              .line = text::to_integer(parts[1]).value_or(0),
                              .is_error = label.ends_with("error: "),
                              .message = std::string(message)};
        }
    }
    return std::nullopt;
}

bool is_in_identifier(char c) { return text::is_alnum(c) || c == '_'; }

}  // namespace

std::string Diagnostic::place() const { return file + ":" + std::to_string(line); }

std::string Diagnostic::option() const {
    if (!message.ends_with(']')) {
        return {};
    }
    std::string_view name = text::strip(text::rpartition(message, "[").after, "]");
    for (const std::string_view start : {"-Werror=", "-Werror,-W", "-W"}) {
        if (name.starts_with(start)) {
            return std::string(name.substr(start.size()));
        }
    }
    return std::string(name);
}

std::string_view Diagnostic::quoted_name() const {
    return text::partition(text::partition(message, "'").after, "'").before;
}

std::string plain_text(std::string_view output) {
    return text::replace(text::replace(exec::without_colours(output), "‘", "'"), "’", "'");
}

std::vector<Diagnostic> read_diagnostics(std::string_view output) {
    std::vector<Diagnostic> found;
    for (const std::string& line : text::split(plain_text(output), "\n")) {
        if (auto heading = read_heading(line)) {
            found.push_back(std::move(*heading));
        } else if (!found.empty()) {
            found.back().details += line + "\n";
        }
    }
    return found;
}

bool mentions_identifier(std::string_view text, std::string_view word) {
    for (std::size_t at = text.find(word); at != std::string_view::npos;
         at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_in_identifier(text[at - 1])) &&
            (end == text.size() || !is_in_identifier(text[end]))) {
            return true;
        }
    }
    return false;
}

}  // namespace pyext::repair
