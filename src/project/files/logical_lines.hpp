#pragma once

#include <functional>
#include <optional>
#include <string>

namespace pyext::project {

/// The options of distutils' `TextFile`. The defaults are those for MANIFEST.in.
struct LineRules {
    bool strip_comments = true;
    bool skip_blanks = true;
    bool lstrip_ws = true;
    bool rstrip_ws = true;
    bool join_lines = true;
    bool collapse_join = true;
};

struct LogicalLine {
    std::string text;
    int first = 0;  ///< The physical lines that it came from.
    int last = 0;
    bool unfinished = false;  ///< The input ended after a continuation mark.
};

/// Gives the next physical line with its line break, or an empty string at the end.
using LineSource = std::function<std::string()>;

/// Nothing at the end of the input. `lines_read` is how many physical lines came before.
[[nodiscard]] std::optional<LogicalLine> read_logical_line(const LineSource& source,
                                                           const LineRules& rules, int lines_read);

}  // namespace pyext::project
