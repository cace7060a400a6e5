#pragma once

#include <cstdint>
#include <string>

#include "repair/evidence.hpp"

/// For which Cython a project was written. The same source can mean different things to 0.29 and 3.
namespace pyext::repair {

enum class CythonDialect : std::uint8_t { unknown, before_3, since_3 };

/// What the attempt's project shows: by the bounds of its build requirements, else by the C that
/// it ships, else by a PKG-INFO from a tool that is older than Cython 3. `before_3` is noted in the
/// journal, and holds for the rest of the attempt.
CythonDialect note_cython_dialect(const ipc::Record& attempt);

/// Before `source` is translated, which may replace the only C that could tell.
void note_replaced_cython_output(const ipc::Record& attempt, const std::string& source);

/// Whether pyext has installed the Cython that is about to translate `source`, with no sign of
/// which one the project is for.
[[nodiscard]] bool is_cython_a_guess(const ipc::Record& attempt,
                                     const std::vector<Applied>& applied,
                                     const std::string& source);

/// The end of a build whose `error` could be repaired in two ways that differ in `difference`.
[[nodiscard]] Evidence unknown_dialect(const std::string& error, const std::string& difference);

}  // namespace pyext::repair
