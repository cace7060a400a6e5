// Turns what the interpreter does into the audit's messages.

#include <array>

#include "audit/words.hpp"
#include "os/path.hpp"
#include "python/audit/audited.hpp"

namespace pyext::python {
namespace {

using audit::Kind;
using audit::Origin;
using audit::Route;
using EventHandler = void (*)(Audited&, const py::tuple&);

/// For events about a line of a configuration file, which come with `(file, line)` or None.
Origin origin_at(Audited& audited, py::handle place) {
    const Strings parts = texts_in(place);
    if (parts.size() != 2) {
        return audited.origin();
    }
    const std::string file = path::relative(path::join(audited.project, parts[0]), audited.project);
    return {{file, static_cast<int>(text::to_integer(parts[1]).value_or(1))}, Route::engine};
}

void on_open(Audited& audited, const py::tuple& args) {
    const Origin origin = audited.origin();
    const std::string file = text_in(args[0]);
    if (origin.route <= Route::library && path::is_within(path::absolute(file), audited.tree)) {
        audited.shipped.note_opened(path::absolute(file));
    }
    audited.send({Kind::touch, origin, {file}});
}

template <std::size_t position>
void on_spawn(Audited& audited, const py::tuple& args) {
    const Strings words = texts_in(args[position]);
    audited.send(Kind::spawn, {words.empty() ? "" : words.back()});
}

template <Kind kind, std::size_t position = 0>
void on_effect(Audited& audited, const py::tuple& args) {
    audited.send(kind, {text_in(args[position])});
}

template <std::size_t position>
void on_ctypes(Audited& audited, const py::tuple& args) {
    const std::string name = text_in(args[position]);
    if (const Origin origin = audited.origin(); origin.is_projects()) {
        audited.send(
            {Kind::foreign, origin, {name.empty() ? "the interpreter's own symbols" : name}});
    }
}

void on_compile(Audited& audited, const py::tuple& args) {
    constexpr std::size_t longest_code = 65536;
    const Origin origin = audited.origin();
    const std::string code = text_in(args[0]);
    if (origin.route == Route::direct && !origin.place.file.empty()) {
        audited.shipped.note_opened(path::join(audited.project, origin.place.file));
        const bool is_held = audited.shipped.holds(code);
        audited.compiled_file = audited.shipped.file_of(code).value_or("");
        audited.send(
            {Kind::evaluation, origin, {code.substr(0, longest_code), is_held ? "held" : ""}});
    }
}

/// As with `exec(open(NAME).read())`, where the code does not carry the file's name.
void name_code(Audited& audited, py::handle code, const std::string& file) {
    if (PyCode_Check(code.ptr())) {
        audited.code_files[code.inc_ref().ptr()] = file;
        for (const py::handle constant : code.attr("co_consts")) {
            name_code(audited, constant, file);
        }
    }
}

/// A module can run from its cached bytecode, and need not have been found by reading.
void on_exec(Audited& audited, const py::tuple& args) {
    const std::string compiled = std::exchange(audited.compiled_file, {});
    if (!PyCode_Check(args[0].ptr())) {
        return;
    }
    std::string file = audited.files.find(text_in(args[0].attr("co_filename"))).real;
    if (file.empty() && !compiled.empty() && audited.origin().route == Route::direct) {
        name_code(audited, args[0], compiled);
        file = audited.files.find(compiled).real;
    }
    if (!file.empty()) {
        audited.reader.read_module(file);
        audited.send(Kind::read, {file});
    }
}

void on_setup(Audited& audited, const py::tuple& args) {
    const Origin origin = audited.origin();
    for (const auto& [keyword, value] : args[0].cast<py::dict>()) {
        Strings fields{text_in(keyword)};
        if (fields[0] == "ext_modules") {
            tell_extensions(value);
        } else if (fields[0] == "features" && py::isinstance<py::dict>(value)) {
            extend(fields, texts_in(py::list(py::reinterpret_borrow<py::dict>(value))));
        } else if (fields[0] != "long_description") {
            extend(fields, texts_in(value));
        }
        audited.send({Kind::setting, origin, std::move(fields)});
    }
}

void on_commands(Audited& audited, const py::tuple& args) {
    const Origin origin = audited.origin();
    for (const py::handle argv : args[0]) {
        Strings fields{text_in(args[1])};
        extend(fields, texts_in(argv));
        audited.send({Kind::command, origin, std::move(fields)});
    }
}

// clang-format off
constexpr auto event_rows = std::to_array<std::pair<std::string_view, EventHandler>>({
    {"open", on_open},
    {"os.chmod os.chown os.link os.listdir os.mkdir os.remove os.rename os.rmdir os.scandir os.symlink "
     "os.truncate os.utime",
     [](Audited& audited, const py::tuple& args) {
         Strings paths = texts_in(args);
         paths.resize(std::max<std::size_t>(paths.size(), 1), ".");
         audited.send(Kind::touch, std::move(paths));
     }},
    {"socket.bind socket.connect socket.sendmsg socket.sendto os.fork os.forkpty os.kill os.killpg",
     [](Audited& audited, const py::tuple&) { audited.send(Kind::touch); }},
    // It gives up, before any system call that is watched, on a folder that the sandbox hides.
    {"shutil.rmtree",
     [](Audited& audited, const py::tuple& args) { audited.send(Kind::write, {path::absolute(text_in(args[0]))}); }},
    {"subprocess.Popen os.exec os.posix_spawn", on_spawn<1>},
    {"os.system pty.spawn", on_spawn<0>},
    {"socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname socket.getnameinfo", on_effect<Kind::lookup>},
    {"tempfile.mkstemp tempfile.mkdtemp",
     [](Audited& audited, const py::tuple& args) { audited.send({Kind::temporary, {}, {path::basename(text_in(args[0]))}}); }},
    {"urllib.Request", on_effect<Kind::request>},
    {"os.putenv",
     [](Audited& audited, const py::tuple& args) { audited.send(Kind::assignment, {text_in(args[0])}); }},
    {"ctypes.dlopen", on_ctypes<0>},
    {"ctypes.dlsym", on_ctypes<1>},
    {"compile", on_compile},
    {"exec", on_exec},
    {"marshal.load marshal.loads",
     [](Audited& audited, const py::tuple&) {
         if (const Origin origin = audited.origin(); origin.route == Route::direct) {
             audited.send({Kind::evaluation, origin, {"", "decoded"}});
         }
     }},
    {"import",
     [](Audited& audited, const py::tuple& args) {
         if (!args[1].is_none()) {
             audited.send(Kind::native, {path::real(path::absolute(text_in(args[1])))});
         }
     }},
    {"_thread.start_new_thread _thread.start_joinable_thread",
     [](Audited& audited, const py::tuple&) { audited.thread_start = audited.origin().place; }},
    {"pyext.setup", on_setup},
    {"pyext.commands", on_commands},
    {"pyext.run_commands", [](Audited& audited, const py::tuple& args) { audited.describe(args[0]); }},
    {"pyext.extension",
     [](Audited& audited, const py::tuple& args) { audited.extensions[args[0].ptr()] = audited.origin().place; }},
    {"pyext.legacy",
     [](Audited& audited, const py::tuple& args) {
         audited.send({Kind::dropped, origin_at(audited, args[2]), {text_in(args[0]), text_in(args[1])}});
     }},
    {"pyext.warning",
     [](Audited& audited, const py::tuple& args) {
         if (text::contains(text_in(args[0].attr("__name__")), "Deprecation")) {
             audited.send({Kind::deprecation, origin_at(audited, args[2]), {text_in(args[1])}});
         }
     }},
});
// clang-format on

int on_audit_event(const char* event, PyObject* args, void* /*unused*/) {
    static const auto& handlers = *[] {
        auto* const table = new std::unordered_map<std::string_view, EventHandler>();
        for (const auto& row : event_rows) {
            static_cast<void>(audit::any_listed(row.first, [&](std::string_view name) {
                return !table->emplace(name, row.second).second;
            }));
        }
        return table;
    }();
    if (const auto found = handlers.find(event); found != handlers.end()) {
        while_audited([&](Audited& audited) {
            found->second(audited, py::reinterpret_borrow<py::tuple>(args));
        });
    }
    return 0;
}

}  // namespace

void add_audit_hook() {
    if (PySys_AddAuditHook(on_audit_event, nullptr) != 0) {
        throw py::error_already_set();
    }
}

}  // namespace pyext::python
