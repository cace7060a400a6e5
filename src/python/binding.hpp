#pragma once

// The one header through which bindings reach pybind11.

#include <type_traits>

#include "os/error.hpp"
#include "os/text.hpp"
#include "python/text.hpp"

namespace pyext::python {

namespace py = pybind11;
using py::literals::operator""_a;

/// Pass to `def` for a call that may take long and touches no Python object.
using without_gil = py::call_guard<py::gil_scoped_release>;

/// Adds a submodule to `pyext._engine`; see PYEXT_BINDINGS.
bool register_area(const char* name, void (*bind)(py::module_&)) noexcept;

/// Raises `error` in Python, as the class that belongs to its kind.
void set_python_error(const Error& error);

/// A dict's item or an object's attribute; None if there is no such thing.
py::object field_of(py::handle source, const char* name);
[[noreturn]] void reject_field(const char* name, py::handle value, const char* wanted);
/// An empty `types.SimpleNamespace`.
py::object make_namespace();

/// Reads a field into `value`, which keeps its default if the field is absent or None. A bool takes
/// anything's truth. A value of the wrong type is an error that names the field.
template <typename Value>
void read_field(py::handle source, const char* name, Value& value) {
    const py::object found = field_of(source, name);
    if (found.is_none()) {
        return;
    }
    if constexpr (std::is_same_v<Value, bool>) {
        value = py::bool_(found);
    } else {
        py::detail::make_caster<Value> caster;
        if (!caster.load(found, true)) {
            reject_field(name, found, py::detail::make_caster<Value>::name.text);
        }
        value = py::detail::cast_op<Value>(std::move(caster));
    }
}

enum class FieldKind : bool { name, text };

constexpr FieldKind kind_of_field(std::string_view field, std::string_view text_fields) {
    return FieldKind{
        text::any_listed(text_fields, [&](std::string_view each) { return each == field; })};
}

template <FieldKind Kind, typename Value>
void read_record_field(py::handle source, const char* name, Value& value) {
    if constexpr (Kind == FieldKind::text) {
        Text<Value> field{std::move(value)};
        read_field(source, name, field);
        value = std::move(field.value);
    } else {
        read_field(source, name, value);
    }
}

template <FieldKind Kind, typename Value>
py::object record_field(const Value& value) {
    if constexpr (Kind == FieldKind::text) {
        return from_text(value);
    } else {
        return py::cast(value);
    }
}

}  // namespace pyext::python

/// Defines the submodule `pyext._engine.AREA`, which is bound when it is first imported:
///
///     PYEXT_BINDINGS(globs, module) { module.def("expand", &project::expand_glob, "pattern"_a); }
#define PYEXT_BINDINGS(area, module)                                                            \
    void bind_area_##area(pybind11::module_&);                                                  \
    const bool area_##area##_is_known = pyext::python::register_area(#area, &bind_area_##area); \
    void bind_area_##area(pybind11::module_&(module))

/// Lets a plain struct cross the boundary by value, field by field. It is read from a dict or from
/// any object's attributes (so a command can pass `self`), and returned as a SimpleNamespace. Use
/// it at global scope, once for each type, in a header if several bindings need it:
///
///     PYEXT_RECORD(pyext::commands::BuildFolders, build_base, build_lib, build_temp);
#define PYEXT_RECORD(Type, ...) PYEXT_RECORD_WITH_TEXT(Type, "", __VA_ARGS__)

/// The same, where the fields that `texts` lists, separated by spaces, are `Text`.
#define PYEXT_RECORD_WITH_TEXT(Type, texts, ...)                                               \
    template <>                                                                                \
    struct pybind11::detail::type_caster<Type> {                                               \
        PYBIND11_TYPE_CASTER(Type, const_name("object"));                                      \
        static constexpr std::string_view text_fields = texts;                                 \
        bool load(handle source, bool /*convert*/) {                                           \
            PYEXT_FOR_EACH(PYEXT_READ_FIELD, __VA_ARGS__)                                      \
            return !source.is_none();                                                          \
        }                                                                                      \
        static handle cast(const Type& record, return_value_policy /*policy*/, handle /*p*/) { \
            object result = pyext::python::make_namespace();                                   \
            PYEXT_FOR_EACH(PYEXT_WRITE_FIELD, __VA_ARGS__)                                     \
            return result.release();                                                           \
        }                                                                                      \
    }

#define PYEXT_FIELD_KIND(field) pyext::python::kind_of_field(#field, text_fields)
#define PYEXT_READ_FIELD(field) \
    pyext::python::read_record_field<PYEXT_FIELD_KIND(field)>(source, #field, value.field);
#define PYEXT_WRITE_FIELD(field) \
    result.attr(#field) = pyext::python::record_field<PYEXT_FIELD_KIND(field)>(record.field);

// Each rescan handles one more field; these allow 64.
#define PYEXT_FOR_EACH(action, ...) PYEXT_RESCAN_64(PYEXT_EACH_STEP(action, __VA_ARGS__))
#define PYEXT_EACH_STEP(action, first, ...) \
    action(first) __VA_OPT__(PYEXT_EACH_AGAIN PYEXT_PARENTHESES(action, __VA_ARGS__))
#define PYEXT_EACH_AGAIN() PYEXT_EACH_STEP
#define PYEXT_PARENTHESES ()
#define PYEXT_RESCAN_64(...) \
    PYEXT_RESCAN_16(PYEXT_RESCAN_16(PYEXT_RESCAN_16(PYEXT_RESCAN_16(__VA_ARGS__))))
#define PYEXT_RESCAN_16(...) \
    PYEXT_RESCAN_4(PYEXT_RESCAN_4(PYEXT_RESCAN_4(PYEXT_RESCAN_4(__VA_ARGS__))))
#define PYEXT_RESCAN_4(...) PYEXT_RESCAN(PYEXT_RESCAN(PYEXT_RESCAN(PYEXT_RESCAN(__VA_ARGS__))))
#define PYEXT_RESCAN(...) __VA_ARGS__
