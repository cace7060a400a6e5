#pragma once

#include "check/contents.hpp"
#include "python/binding.hpp"

namespace pyext::python {

/// Raises SystemExit if no wheel is to be made of `members`. `facts` are `pyext._checks.facts`.
void check_wheel(const check::Members& members, const py::object& facts);

/// Whether it has, in this attempt.
[[nodiscard]] bool has_failed_checks();
void forget_checks();

/// What the `Generator` line adds to say that a wheel is not setuptools' own.
[[nodiscard]] std::string generator_remarks();

}  // namespace pyext::python
