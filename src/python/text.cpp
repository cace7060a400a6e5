#include <algorithm>
#include <array>

#include "os/names.hpp"
#include "python/binding.hpp"

namespace pyext::python {
namespace {

bool are_names_utf8 = true;

py::object steal(PyObject* result) { return py::reinterpret_steal<py::object>(result); }

py::object steal_or_throw(PyObject* result) {
    return result != nullptr ? steal(result) : throw py::error_already_set();
}

std::string bytes_of(const py::object& bytes) {
    return {PyBytes_AS_STRING(bytes.ptr()),
            static_cast<std::size_t>(PyBytes_GET_SIZE(bytes.ptr()))};
}

/// Calls a UTF-8 codec so that lone surrogates survive. Where names are UTF-8 too, those that stand
/// for bytes become these bytes. Elsewhere two such bytes could come back as one character.
template <typename Convert>
py::object keeping_surrogates(Convert convert) {
    constexpr std::array handlers{"surrogatepass", "surrogateescape"};
    if (py::object result = steal(convert(handlers[are_names_utf8 ? 1 : 0]))) {
        return result;
    }
    PyErr_Clear();
    return steal_or_throw(convert(handlers[are_names_utf8 ? 0 : 1]));
}

py::object encode_text(py::handle source) {
    return keeping_surrogates([&](const char* handler) {
        return PyUnicode_AsEncodedString(source.ptr(), "utf-8", handler);
    });
}

std::string decode_name(std::string_view name) { return text_of(steal(make_name(name).ptr())); }

std::optional<std::string> encode_name(std::string_view text) {
    if (const py::object bytes = steal(PyUnicode_EncodeFSDefault(make_text(text).ptr()))) {
        return bytes_of(bytes);
    }
    PyErr_Clear();
    return std::nullopt;
}

py::object with_encoded_items(py::handle source, int depth) {
    constexpr int deepest_argument = 5;
    if (PyUnicode_Check(source.ptr())) {
        return encode_text(source);
    }
    const bool is_dict = PyDict_Check(source.ptr());
    if (depth < deepest_argument &&
        (is_dict || PyList_Check(source.ptr()) || PyTuple_Check(source.ptr()))) {
        py::list items;
        const py::iterator members = is_dict ? py::iter(source.attr("items")()) : py::iter(source);
        for (const py::handle item : members) {
            items.append(with_encoded_items(item, depth + 1));
        }
        return is_dict ? py::object(py::dict(items)) : py::object(items);
    }
    if (py::hasattr(source, "__fspath__")) {
        return with_encoded_items(steal_or_throw(PyOS_FSPath(source.ptr())), depth + 1);
    }
    return py::reinterpret_borrow<py::object>(source);
}

}  // namespace

void share_name_codec() {
    const std::string encoding =
        text_of(py::module_::import("sys").attr("getfilesystemencoding")());
    are_names_utf8 = encoding == "utf-8";
    if (!are_names_utf8) {
        os::use_name_codec(
            {.encoding = text::upper(encoding), .decode = &decode_name, .encode = &encode_name});
    }
}

bool load_name(py::handle source, std::string& name) {
    const py::object value = steal(PyOS_FSPath(source.ptr()));
    if (!value) {
        PyErr_Clear();
        return false;
    }
    name = bytes_of(PyUnicode_Check(value.ptr())
                        ? steal_or_throw(PyUnicode_EncodeFSDefault(value.ptr()))
                        : value);
    return true;
}

py::handle make_name(std::string_view name) {
    return steal_or_throw(
               PyUnicode_DecodeFSDefaultAndSize(name.data(), static_cast<Py_ssize_t>(name.size())))
        .release();
}

py::object with_encoded_text(py::handle source) { return with_encoded_items(source, 0); }

py::object make_text(std::string_view text) {
    return keeping_surrogates([&](const char* handler) {
        return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), handler);
    });
}

std::string text_of(py::handle source) { return source.cast<Text<>>().value; }

Strings sought_names(const Text<Strings>& texts) {
    Strings names(texts.value.size());
    std::ranges::transform(texts.value, names.begin(), os::text_as_sought_name);
    return names;
}

}  // namespace pyext::python
