#pragma once

#include <string_view>

#include "repair/evidence.hpp"

/// Build tools that a project pins to releases which cannot work on this Python.
namespace pyext::repair {

/// The tool that has this top-level module has failed in its own code. If the project pins it and
/// the attempt could get another release, this notes that repair, as the last to try.
void note_failing_tool(const ipc::Record& attempt, std::string_view module);

/// The same for each tool in whose headers or output `evidence` shows an error.
void note_failing_tools(const ipc::Record& attempt, const std::vector<Evidence>& evidence);

/// `requirements`, without the bounds of the tools whose pins `repairs` drop.
[[nodiscard]] Strings without_dropped_pins(Strings requirements,
                                           const std::vector<Applied>& repairs);

}  // namespace pyext::repair
