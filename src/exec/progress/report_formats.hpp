#pragma once

#include <string>
#include <vector>

#include "exec/progress/step.hpp"

namespace pyext::exec {

/// Such as "pyext: 3 compiled, 34 reused in 1.2 s; slowest: src/a.c (0.9 s)".
[[nodiscard]] std::string closing_line(const std::vector<Step>& steps, double seconds);

/// A compiler's messages without the sequences that colour them and make them links.
[[nodiscard]] std::string without_colours(std::string_view messages);

/// The Trace Event format, which Perfetto opens. Steps that overlap get separate rows.
[[nodiscard]] std::string timeline_json(std::vector<Step> steps, double origin);

/// A JSON compilation database. Probes, whose sources are gone by now, are left out.
[[nodiscard]] std::string compile_commands_json(const std::vector<Step>& steps);

}  // namespace pyext::exec
