#include "python/binding.hpp"

namespace pyext::python {
namespace {

constexpr std::size_t longest_cited_value = 120;

/// pybind11 spells a type for type checkers, with marks around its forms as argument and result.
std::string plain_type_name(std::string_view signature) {
    if (text::contains(signature, "Mapping") || signature.starts_with("dict")) {
        return "a dict";
    }
    if (text::contains(signature, "Sequence") || signature.starts_with("list")) {
        return text::contains(signature, "[str]") ? "a list of strings" : "a list";
    }
    if (signature.starts_with("str")) {
        return "a string";
    }
    return text::contains(signature, "Int") ? "a whole number" : "of another type";
}

}  // namespace

py::object field_of(py::handle source, const char* name) {
    if (PyDict_Check(source.ptr())) {
        return source.attr("get")(name);
    }
    return py::getattr(source, name, py::none());
}

void reject_field(const char* name, py::handle value, const char* wanted) {
    const auto shown = text_of(py::repr(value)).substr(0, longest_cited_value);
    throw Error(ErrorKind::setup, text::quoted(name) + " must be " + plain_type_name(wanted) +
                                      ", not " + text::printable(shown));
}

py::object make_namespace() {
    // sys.implementation is one, which saves importing `types`.
    return py::type::handle_of(PySys_GetObject("implementation"))();
}

}  // namespace pyext::python
