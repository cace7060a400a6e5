#include "python/audit/audited.hpp"

#include <fcntl.h>
#include <frameobject.h>
#include <unistd.h>

#include "os/names.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "sandbox/supervisor/events.hpp"

namespace pyext::python {
namespace {

/// Out of the way of a script that redirects descriptors by number, and kept from its children.
int take_channel() {
    constexpr int lowest_number = 700;
    const int moved = ::fcntl(sandbox::channel_descriptor, F_DUPFD_CLOEXEC, lowest_number);
    if (moved < 0) {
        return sandbox::channel_descriptor;
    }
    ::close(sandbox::channel_descriptor);
    return moved;
}

std::string folder_of_module(const char* name) {
    return path::dirname(py::module_::import(name).attr("__file__").cast<std::string>());
}

std::optional<std::string> path_or_text(py::handle value) {
    const auto plain = py::reinterpret_steal<py::object>(PyOS_FSPath(value.ptr()));
    PyErr_Clear();
    return plain ? std::optional(text_of(plain)) : std::nullopt;
}

void collect_texts(py::handle value, Strings& texts, int depth) {
    constexpr int deepest_value = 4;
    PyObject* const object = value.ptr();
    if (depth > deepest_value || value.is_none()) {
        return;
    }
    if (PyList_Check(object) || PyTuple_Check(object)) {
        for (Py_ssize_t index = 0; index < PySequence_Fast_GET_SIZE(object); ++index) {
            collect_texts(PySequence_Fast_GET_ITEM(object, index), texts, depth + 1);
        }
    } else if (PyDict_Check(object)) {
        collect_texts(py::reinterpret_steal<py::object>(PyDict_Values(object)), texts, depth);
    } else if (PyAnySet_CheckExact(object)) {
        collect_texts(py::list(py::reinterpret_borrow<py::object>(value)), texts, depth);
    } else if (const auto word = path_or_text(value)) {
        // What the system could be given is compared with what the supervisor saw of it.
        texts.push_back(PyBytes_Check(object) ? *word : os::text_as_name(*word).value_or(*word));
    } else if (const std::string_view type = Py_TYPE(object)->tp_name;
               type == "bool" || type == "int" || type == "float" || type == "Requirement") {
        const auto shown = py::reinterpret_steal<py::object>(PyObject_Str(object));
        collect_texts(shown ? shown : py::none(), texts, depth);
    }
    PyErr_Clear();
}

}  // namespace

Audited* Audited::instance = nullptr;

Audited::Audited(const std::string& copied_tree, py::object describer)
    : writer(take_channel()),
      tree(copied_tree),
      project(path::current_directory()),
      describe(std::move(describer)),
      files(tree, project, folder_of_module("os"), folder_of_module("pyext")),
      reader(tree, project, parse_python,
             [this](const audit::Message& message) { send(message); }) {}

const std::string& Audited::converted_name(py::handle filename) {
    constexpr std::size_t most_kept = 4096;
    if (const auto known = converted_names.find(filename.ptr()); known != converted_names.end()) {
        return known->second.second;
    }
    std::pair converted{py::reinterpret_borrow<py::object>(filename), text_in(filename)};
    if (converted_names.size() >= most_kept) {
        converted_names.clear();
    }
    return (converted_names[filename.ptr()] = std::move(converted)).second;
}

audit::Origin Audited::origin(bool is_direct_only) {
    audit::Route route = audit::Route::direct;
    auto frame = py::reinterpret_borrow<py::object>(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
    while (frame) {
        auto* const raw = reinterpret_cast<PyFrameObject*>(frame.ptr());
        PyCodeObject* const code = PyFrame_GetCode(raw);
        const auto owned = py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(code));
        const auto named = code_files.find(owned.ptr());
        const std::string& filename =
            named == code_files.end() ? converted_name(code->co_filename) : named->second;
        const audit::CodeFiles::File& file = files.find(filename);
        if (!file.name.empty()) {
            return {{file.name, PyFrame_GetLineNumber(raw)}, route};
        }
        // The wrapper of `os.putenv` acts for its caller.
        if (!filename.ends_with("/pyext/_process.py")) {
            route = audit::CodeFiles::through(route, file);
        }
        if (is_direct_only && (route != audit::Route::direct || filename != "<string>")) {
            return {{}, route};
        }
        frame =
            py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(PyFrame_GetBack(raw)));
    }
    // A thread may be given a function of a library to run.
    return {os::is_main_thread() ? audit::Place() : thread_start, route};
}

void Audited::send(const audit::Message& message) {
    if (message.kind == audit::Kind::literal) {
        shipped.note_literal(message.field(0));
    }
    // What is read comes in bursts, and always before a message about something that runs.
    writer.add(message);
    if (message.origin.is_observed()) {
        writer.flush();
    }
}

void while_audited(const std::function<void(Audited&)>& body) {
    thread_local bool is_busy = false;
    if (std::exchange(is_busy, true)) {
        return;
    }
    const py::error_scope pending;
    try {
        body(*Audited::instance);
    } catch (const std::exception&) {
        PyErr_Clear();
    }
    is_busy = false;
}

std::string text_in(py::handle value) { return text::join(texts_in(value), " "); }

Strings texts_in(py::handle value) {
    Strings texts;
    collect_texts(value, texts, 0);
    return texts;
}

}  // namespace pyext::python
