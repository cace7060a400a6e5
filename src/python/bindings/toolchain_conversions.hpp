#pragma once

#include <vector>

#include "python/binding.hpp"
#include "toolchain/command_lines.hpp"
#include "toolchain/file_names.hpp"

PYEXT_RECORD(pyext::toolchain::Linkers, linker_so, linker_so_cxx, linker_exe, linker_exe_cxx,
             compiler_cxx);

namespace pyext::python {

/// Reads a Python mapping as it is at each look-up. Call the result only with the GIL held.
inline toolchain::Variables as_variables(py::object mapping) {
    return [mapping = std::move(mapping)](const std::string& name) -> std::optional<std::string> {
        const py::object value = mapping.attr("get")(name);
        return value.is_none() ? std::nullopt : std::optional(py::str(value).cast<std::string>());
    };
}

/// Command-line arguments from a list or tuple; none from None. Other iterables are refused
/// without being read, since reading would use up a script's generator.
inline Strings as_arguments(py::handle value, const char* name) {
    if (value.is_none()) {
        return {};
    }
    py::detail::make_caster<Strings> caster;
    if ((!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr())) || !caster.load(value, false)) {
        reject_field(name, value, "list[str]");
    }
    return py::detail::cast_op<Strings>(std::move(caster));
}

/// What an f-string makes of `value`: macro values and folders may be numbers or anything else.
inline std::string formatted(py::handle value) {
    return py::str("{}").format(value).cast<std::string>();
}

inline std::vector<toolchain::Macro> as_macros(py::handle definitions) {
    using toolchain::Macro;
    std::vector<Macro> macros;
    for (const py::handle entry : definitions) {
        const std::size_t size = py::isinstance<py::tuple>(entry) ? py::len(entry) : 0;
        if (size != 1 && size != 2) {
            throw Error(ErrorKind::type,
                        "a macro must be (name, value), (name, None) or (name,), not " +
                            text::printable(text_of(py::repr(entry))));
        }
        const auto parts = py::reinterpret_borrow<py::tuple>(entry);
        macros.push_back({.action = size == 1 ? Macro::Action::undefine : Macro::Action::define,
                          .name = formatted(parts[0]),
                          .value = size == 1 || parts[1].is_none()
                                       ? std::nullopt
                                       : std::optional(formatted(parts[1]))});
    }
    return macros;
}

inline toolchain::Languages languages_of(py::handle compiler) {
    toolchain::Languages languages;
    read_field(compiler, "language_map", languages.of_suffix);
    read_field(compiler, "language_order", languages.by_precedence);
    return languages;
}

}  // namespace pyext::python
