#include <sys/wait.h>
#include <unistd.h>

#include "audit/rules/distributions.hpp"
#include "audit/words.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "python/audit/audited.hpp"

namespace pyext::python {
namespace {

constexpr std::string_view audited_attributes =
    "name sources language include_dirs undef_macros library_dirs libraries runtime_library_dirs "
    "extra_objects extra_compile_args extra_link_args";

void tell_property(const std::string& name, const Strings& values) {
    if (!values.empty()) {
        Strings fields{name};
        extend(fields, values);
        Audited::instance->send({.kind = audit::Kind::property, .fields = std::move(fields)});
    }
}

/// The items of a list, without the methods of a subclass: some translate Cython when asked.
std::vector<py::object> items_of_list(py::handle value) {
    std::vector<py::object> items;
    if (PyList_Check(value.ptr()) || PyTuple_Check(value.ptr())) {
        for (Py_ssize_t index = 0; index < PySequence_Fast_GET_SIZE(value.ptr()); ++index) {
            items.push_back(
                py::reinterpret_borrow<py::object>(PySequence_Fast_GET_ITEM(value.ptr(), index)));
        }
    }
    return items;
}

bool read_project(const std::string& script) {
    audit::Reader& reader = Audited::instance->reader;
    tell_property("standard_modules",
                  texts_in(py::module_::import("sys").attr("stdlib_module_names")));
    for (const std::string& name :
         {std::string("setup.cfg"), std::string("pyproject.toml"), script}) {
        if (os::is_file(name)) {
            tell_property("entry", {name});
            if (name == script) {
                reader.read_script(path::real(path::absolute(name)));
            } else {
                reader.quote(path::absolute(name));
            }
        }
    }
    return os::exists(script);
}

void read_backend(const std::string& backend, const Strings& folders, const Strings& requirements,
                  const Strings& search_path) {
    tell_property("backend", {backend});
    tell_property("build_requires", requirements);
    if (!requirements.empty()) {
        tell_property("build_modules", audit::modules_provided_by(requirements, search_path));
    }
    if (!folders.empty()) {
        Audited::instance->reader.read_backend(std::string(text::partition(backend, ":").before),
                                               folders);
    }
}

/// Reads the script's modules on another core. The child sends no signal when it ends, and so the
/// script's own `wait` does not see it. Returns 0 if the reading is done already.
pid_t read_modules_aside(Audited& audited) {
    if (!audited.reader.stop_postponing()) {
        return 0;
    }
    audited.writer.flush();
    const pid_t child = os::fork_unseen();
    if (child > 0) {
        return child;
    }
    try {
        audited.reader.read_postponed();
        audited.writer.flush();
    } catch (...) {
        ::_exit(1);
    }
    if (child == 0) {
        ::_exit(0);
    }
    return 0;
}

void start_audit() {
    Audited& audited = *Audited::instance;
    audited.reading_process = read_modules_aside(audited);
    wrap_unaudited_functions();
    add_audit_hook();
    audited.send(audit::Kind::start, {std::to_string(audited.reading_process)});
}

void finish_audit() {
    Audited& audited = *Audited::instance;
    int status = 0;
    if (audited.reading_process == 0 ||
        (TEMP_FAILURE_RETRY(::waitpid(audited.reading_process, &status, __WALL)) > 0 &&
         status == 0)) {
        audited.send(audit::Kind::finish);
    }
}

void tell_commands(py::handle cmdclass) {
    Strings pairs;
    if (py::isinstance<py::dict>(cmdclass)) {
        for (const auto& [command, owner] : py::reinterpret_borrow<py::dict>(cmdclass)) {
            const std::string module = text_in(field_of(owner, "__module__"));
            const std::string name = text_in(field_of(owner, "__name__"));
            if (!audit::is_listed(module, "setuptools.* distutils.* pyext.*")) {
                extend(pairs, {text_of(py::str(command)),
                               module == "__main__" ? name : module + "." + name});
            }
        }
    }
    tell_property("cmdclass", pairs);
}

void tell_failure(py::handle error) {
    Audited& audited = *Audited::instance;
    audit::Place place;
    const auto note = [&](py::handle filename, py::handle line) {
        const std::string name = audited.files.find(text_in(filename)).name;
        if (!name.empty() && py::isinstance<py::int_>(line)) {
            place = {name, line.cast<int>()};
        }
    };
    for (py::object entry = error.attr("__traceback__"); !entry.is_none();
         entry = entry.attr("tb_next")) {
        note(entry.attr("tb_frame").attr("f_code").attr("co_filename"), entry.attr("tb_lineno"));
    }
    note(field_of(error, "filename"), field_of(error, "lineno"));
    std::string text = text_in(field_of(error, "pyext_message"));
    if (text.empty()) {
        const bool is_exit = PyErr_GivenExceptionMatches(error.ptr(), PyExc_SystemExit) != 0;
        const std::string detail = text_of(py::str(error));
        text = is_exit && detail.starts_with("error: ")
                   ? std::string(text::partition(detail, " ").after)
                   : std::string(Py_TYPE(error.ptr())->tp_name) + ": " + detail;
    }
    audited.send({audit::Kind::failure, {place}, {text}});
}

void send_message(const audit::Message& message) { Audited::instance->send(message); }

/// `folder` is a .dist-info or an .egg-info.
void tell_metadata(const std::string& folder) {
    const auto text_of_file = [&](const char* name) {
        return text::tidy_text(os::read_regular_file(path::join(folder, name)));
    };
    audit::send_identity(text_of_file("METADATA") + text_of_file("PKG-INFO"), send_message);
    audit::send_entry_points(text_of_file("entry_points.txt"), send_message);
}

}  // namespace

bool tell_extensions(py::handle extensions) {
    Audited& audited = *Audited::instance;
    int number = 0;
    for (const py::object& extension : items_of_list(extensions)) {
        const audit::Origin origin{audited.extensions[extension.ptr()]};
        const auto tell = [&](const std::string& attribute, const Strings& values) {
            Strings fields{std::to_string(number), attribute};
            extend(fields, values);
            audited.send({audit::Kind::extension, origin, std::move(fields)});
        };
        for (const std::string& attribute : text::split(audited_attributes)) {
            tell(attribute, texts_in(field_of(extension, attribute.c_str())));
        }
        Strings macros;
        for (const py::object& macro : items_of_list(field_of(extension, "define_macros"))) {
            macros.push_back(text::join(texts_in(macro), "="));
        }
        tell("define_macros", macros);
        ++number;
    }
    return number > 0;
}

PYEXT_BINDINGS(audit, module) {
    module.def("connect", [](const std::string& tree, py::object describe) {
        Audited::instance = new Audited(tree, std::move(describe));
    });
    module.def("read_project", &read_project);
    module.def("read_backend", &read_backend);
    module.def("start", &start_audit);
    module.def("finish", &finish_audit);
    module.def("tell", [](const std::string& name, py::handle value) {
        tell_property(name, texts_in(value));
    });
    module.def("tell_commands", &tell_commands);
    module.def("tell_extensions", &tell_extensions);
    module.def("tell_failure", &tell_failure);
    module.def("tell_metadata", &tell_metadata);
}

}  // namespace pyext::python
