// Watches what raises no audit event, or too few. Each wrapper is a built-in function whose `self`
// is the function that it wraps: unlike a Python function, it adds no frame for warnings and
// tracebacks to stop at.

#include <span>

#include "os/path.hpp"
#include "python/audit/audited.hpp"

namespace pyext::python {
namespace {

using audit::Kind;
using audit::Origin;
using audit::Route;

bool is_projects_module(Audited& audited, const std::string& name) {
    const py::object module = field_of(PyImport_GetModuleDict(), name.c_str());
    const py::object members = field_of(module, "__dict__");
    py::object place = field_of(members, "__file__");
    if (const py::object folders = field_of(members, "__path__");
        place.is_none() && !folders.is_none()) {
        place = py::list(folders);
    }
    return std::ranges::any_of(texts_in(place), [&](const std::string& file) {
        return path::is_within(path::real(path::absolute(file)), audited.tree);
    });
}

PyObject* audited_import(PyObject* original, PyObject* const* args, Py_ssize_t count,
                         PyObject* names) {
    PyObject* const result =
        PyObject_Vectorcall(original, args, static_cast<std::size_t>(count), names);
    const std::span given(args, static_cast<std::size_t>(count));
    // C code that imports passes a list, and a relative import stays within its package.
    if (!given.empty() && (given.size() < 4 || !PyList_Check(given[3])) &&
        (given.size() < 5 || (PyLong_CheckExact(given[4]) && PyObject_Not(given[4]) == 1))) {
        while_audited([&](Audited& audited) {
            if (const Origin origin = audited.origin(/*is_direct_only=*/true);
                !origin.place.file.empty()) {
                const std::string name = text_in(given[0]);
                const std::string top(text::partition(name, ".").before);
                Strings fields{name, is_projects_module(audited, top) ? "project" : "other"};
                extend(fields, given.size() > 3 ? texts_in(given[3]) : Strings());
                audited.send({Kind::import, origin, std::move(fields)});
            }
        });
    }
    return result;
}

/// Whatever lists the environment goes on to read each variable, on the same line.
thread_local audit::Place latest_listing;

PyObject* audited_variable(PyObject* original, PyObject* const* args, Py_ssize_t count,
                           PyObject* names) {
    PyObject* const result =
        PyObject_Vectorcall(original, args, static_cast<std::size_t>(count), names);
    while_audited([&](Audited& audited) {
        const Origin origin = audited.origin();
        if (count == 1) {
            latest_listing = origin.place;
            if (origin.route == Route::direct) {
                audited.send({Kind::variables, origin});
            }
        } else if (count == 2 && origin.route <= Route::library &&
                   (result == nullptr || !latest_listing.covers(origin.place))) {
            audited.send({Kind::variable, origin, {text_in(args[1])}});
        }
    });
    return result;
}

/// Some releases of Python 3.11 lack this audit event.
PyObject* audited_thread(PyObject* original, PyObject* const* args, Py_ssize_t count,
                         PyObject* names) {
    while_audited([](Audited& audited) { audited.thread_start = audited.origin().place; });
    return PyObject_Vectorcall(original, args, static_cast<std::size_t>(count), names);
}

PyObject* tell_position(PyObject* /*self*/, PyObject* const* /*args*/, Py_ssize_t /*count*/,
                        PyObject* /*names*/) {
    while_audited([](Audited& audited) { audited.send(Kind::here); });
    Py_RETURN_NONE;
}

py::object builtin(const char* name, decltype(&tell_position) function, py::handle self) {
    // The definition must last as long as the function.
    auto* const definition =
        new PyMethodDef{name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function)),
                        METH_FASTCALL | METH_KEYWORDS, nullptr};
    return py::reinterpret_steal<py::object>(PyCFunction_New(definition, self.ptr()));
}

}  // namespace

void wrap_unaudited_functions() {
    const py::module_ signals = py::module_::import("_signal");
    signals.attr("signal")(audit::where_signal, builtin("where", tell_position, py::none()));
    signals.attr("siginterrupt")(audit::where_signal, false);

    const py::module_ builtins = py::module_::import("builtins");
    builtins.attr("__import__") =
        builtin("__import__", audited_import, builtins.attr("__import__"));
    const py::module_ threads = py::module_::import("_thread");
    threads.attr("start_new_thread") =
        builtin("start_new_thread", audited_thread, threads.attr("start_new_thread"));
    const py::object environment = py::module_::import("os").attr("_Environ");
    for (const char* const method : {"__getitem__", "__iter__"}) {
        const py::object wrapper = builtin(method, audited_variable, environment.attr(method));
        environment.attr(method) =
            py::reinterpret_steal<py::object>(PyInstanceMethod_New(wrapper.ptr()));
    }
}

}  // namespace pyext::python
