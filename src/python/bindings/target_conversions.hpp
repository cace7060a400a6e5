#pragma once

#include <optional>

#include "python/binding.hpp"
#include "toolchain/build_target.hpp"

/// Reads a script's objects without calling their methods. Each function gives nothing for what it
/// cannot understand.
namespace pyext::python {

[[nodiscard]] std::optional<toolchain::CompilerState> compiler_state(py::handle compiler);
/// From the attributes of an Extension, with `build_temp`, `output` and `debug`.
[[nodiscard]] std::optional<toolchain::Target> described_target(py::handle description);
/// torch and its imitators keep the arguments in a dict, with one list for each compiler.
[[nodiscard]] std::optional<Strings> compile_arguments(const py::object& given);

}  // namespace pyext::python
