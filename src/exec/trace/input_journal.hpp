#pragma once

#include <vector>

#include "exec/cache/key.hpp"

/// An editable install that rebuilds on import needs to know all that its modules were built from.
/// Every process of such a build appends that to its journal, where
/// `pyext._rebuild.inputs` reads it. An entry is a letter, a whole path and a change time.
namespace pyext::exec {

[[nodiscard]] bool has_journal(const Context& context);

/// A command's output is right for its named inputs and `dependencies`, as `snapshot` shows them.
/// Without any, they could not be traced, and the project's headers stand in for them.
void journal_inputs(const ParsedCommand& command, const std::vector<Dependency>& dependencies,
                    InputSnapshot& snapshot);
/// The same for work that is no command.
void journal_inputs(const std::vector<Dependency>& dependencies, InputSnapshot& snapshot);

void journal_failure(const ParsedCommand& command);

}  // namespace pyext::exec
