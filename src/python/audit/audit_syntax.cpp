// Copies CPython's syntax tree of a file into the audit's own.

#include "python/audit/audited.hpp"

namespace pyext::python {
namespace {

using audit::Node;

constexpr int deepest_syntax = 500;

/// For names that CPython has interned, which are ASCII.
std::string_view identifier(PyObject* name) {
    return {static_cast<const char*>(PyUnicode_DATA(name)),
            static_cast<std::size_t>(PyUnicode_GET_LENGTH(name))};
}

std::string_view type_of(PyObject* object) {
    return text::rpartition(Py_TYPE(object)->tp_name, ".").after;
}

class SyntaxCopier {
public:
    void copy(PyObject* from, Node& to, int depth) const {
        if (depth > deepest_syntax) {
            throw audit::Reader::BadSyntax{"it is nested too deeply", to.line};
        }
        to.type = type_of(from);
        const auto fields =
            py::reinterpret_steal<py::object>(PyObject_GenericGetDict(from, nullptr));
        PyObject* name = nullptr;
        PyObject* value = nullptr;
        for (Py_ssize_t at = 0; fields && PyDict_Next(fields.ptr(), &at, &name, &value) != 0;) {
            copy_field(identifier(name), value, to, depth);
        }
    }

private:
    [[nodiscard]] bool is_node(PyObject* object) const {
        return PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(base_.ptr())) != 0;
    }

    void copy_field(std::string_view field, PyObject* value, Node& to, int depth) const {
        if (field == "value" && to.type == "Constant") {
            to.type = PyUnicode_Check(value) || PyBytes_Check(value) ? "Text" : "Constant";
            to.text = value == Py_None ? "None" : text_in(value);
        } else if (field == "lineno" || field == "end_lineno" || field == "level") {
            int& number = field == "lineno" ? to.line : field == "level" ? to.level : to.last_line;
            number = PyLong_Check(value) ? static_cast<int>(PyLong_AsLong(value)) : 0;
        } else if (field == "ctx") {
            to.is_stored = type_of(value) != "Load";
        } else if (PyUnicode_Check(value) && field != "kind") {
            (field == "asname" ? to.alias : to.text) = text_of(value);
        } else if (is_node(value)) {
            copy(value, to.children.emplace_back(Node{.role = std::string(field)}), depth + 1);
        } else if (PyList_Check(value)) {
            // An item that is no node keeps its place, so that a dict's keys and values stay
            // paired.
            for (const py::handle item : py::handle(value)) {
                Node& child = to.children.emplace_back(Node{.role = std::string(field)});
                if (is_node(item.ptr())) {
                    copy(item.ptr(), child, depth + 1);
                }
            }
        }
    }

    py::object base_ = py::module_::import("_ast").attr("AST");
};

}  // namespace

Node parse_python(const std::string& source) {
    Node module;
    try {
        const py::object tree =
            py::module_::import("builtins")
                .attr("compile")(py::bytes(source), "<audit>", "exec", PyCF_ONLY_AST, true);
        SyntaxCopier().copy(tree.ptr(), module, 0);
    } catch (const py::error_already_set& error) {
        const py::object line = field_of(error.value(), "lineno");
        const int number = py::isinstance<py::int_>(line) ? line.cast<int>() : 1;
        const Strings lines = text::split(text::tidy_text(source), "\n");
        const auto index = static_cast<std::size_t>(number) - 1;
        const py::object reason = field_of(error.value(), "msg");
        throw audit::Reader::BadSyntax{text_of(py::str(reason.is_none() ? error.value() : reason)),
                                       number, index < lines.size() ? lines[index] : ""};
    }
    return module;
}

}  // namespace pyext::python
