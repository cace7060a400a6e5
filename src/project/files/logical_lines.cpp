#include "project/files/logical_lines.hpp"

#include "os/text.hpp"

namespace pyext::project {
namespace {

/// Returns whether the line was nothing but a comment. Only the first `#` can start one.
bool cut_comment(std::string& line) {
    const std::size_t mark = line.find('#');
    if (mark == std::string::npos) {
        return false;
    }
    if (mark > 0 && line[mark - 1] == '\\') {
        line = text::replace(line, "\\#", "#");
        return false;
    }
    line.replace(mark, std::string::npos, line.ends_with('\n') ? "\n" : "");
    return text::strip(line).empty();
}

/// Returns whether the line ended in a backslash. A line break after it stays.
bool cut_continuation_mark(std::string& line) {
    if (!line.ends_with('\\') && !line.ends_with("\\\n")) {
        return false;
    }
    line.erase(line.rfind('\\'), 1);
    return true;
}

}  // namespace

std::optional<LogicalLine> read_logical_line(const LineSource& source, const LineRules& rules,
                                             int lines_read) {
    LogicalLine line;
    for (std::string physical = source(); !physical.empty(); physical = source()) {
        ++lines_read;
        if (rules.strip_comments && cut_comment(physical)) {
            continue;
        }
        const bool continues = !line.text.empty();
        line.first = continues ? line.first : lines_read;
        line.last = lines_read;
        line.text += (continues ? rules.collapse_join : rules.lstrip_ws)
                         ? text::lstrip(physical)
                         : std::string_view(physical);
        if (rules.rstrip_ws) {
            line.text.resize(text::rstrip(line.text).size());
        }
        if (rules.skip_blanks && (line.text.empty() || line.text == "\n")) {
            line.text.clear();
        } else if (!rules.join_lines || !cut_continuation_mark(line.text)) {
            return line;
        }
    }
    line.unfinished = true;
    return line.text.empty() ? std::nullopt : std::optional(line);
}

}  // namespace pyext::project
