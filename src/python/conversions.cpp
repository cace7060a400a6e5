#include "python/binding.hpp"

namespace pyext::python {
namespace {

constexpr std::size_t longest_cited_value = 120;

py::object steal(PyObject* result) { return py::reinterpret_steal<py::object>(result); }

py::object as_bytes(py::handle source) {
    py::object value = steal(PyOS_FSPath(source.ptr()));
    if (value && PyUnicode_Check(value.ptr())) {
        if (py::object bytes =
                steal(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogateescape"))) {
            return bytes;
        }
        // A lone surrogate arrives as text that is not UTF-8, for the engine to name.
        PyErr_Clear();
        return steal(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogatepass"));
    }
    return value;
}

/// In a locale such as Latin-1, Python reads each byte of a UTF-8 file name as a character. Real
/// text is almost never valid UTF-8 in that encoding, so what is has come from such bytes.
bool load_misread_utf8(py::handle source, std::string& text) {
    const py::object bytes = steal(PyUnicode_EncodeFSDefault(source.ptr()));
    if (!bytes) {
        PyErr_Clear();
        return false;
    }
    text.assign(PyBytes_AS_STRING(bytes.ptr()),
                static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.ptr())));
    return text::is_utf8(text);
}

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

bool load_text(py::handle source, std::string& text) {
    if (PyUnicode_Check(source.ptr())) {
        if (!PyUnicode_IS_ASCII(source.ptr()) && load_misread_utf8(source, text)) {
            return true;
        }
        Py_ssize_t size = 0;
        if (const char* const utf8 = PyUnicode_AsUTF8AndSize(source.ptr(), &size)) {
            text.assign(utf8, static_cast<std::size_t>(size));
            return true;
        }
        PyErr_Clear();
    }
    const py::object bytes = as_bytes(source);
    if (!bytes) {
        PyErr_Clear();
        return false;
    }
    text.assign(PyBytes_AS_STRING(bytes.ptr()),
                static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.ptr())));
    return true;
}

py::handle make_text(std::string_view text) {
    // An absolute path goes back to the system, so it is spelled as Python spells the folders.
    PyObject* const result =
        text.starts_with('/')
            ? PyUnicode_DecodeFSDefaultAndSize(text.data(), static_cast<Py_ssize_t>(text.size()))
            : PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                   "surrogateescape");
    if (result == nullptr) {
        throw py::error_already_set();
    }
    return result;
}

py::object field_of(py::handle source, const char* name) {
    if (PyDict_Check(source.ptr())) {
        return source.attr("get")(name);
    }
    return py::getattr(source, name, py::none());
}

void reject_field(const char* name, py::handle value, const char* wanted) {
    const auto shown = py::repr(value).cast<std::string>().substr(0, longest_cited_value);
    throw Error(ErrorKind::setup, text::quoted(name) + " must be " + plain_type_name(wanted) +
                                      ", not " + text::printable(shown));
}

py::object make_namespace() {
    // sys.implementation is one, which saves importing `types`.
    return py::type::handle_of(PySys_GetObject("implementation"))();
}

}  // namespace pyext::python
