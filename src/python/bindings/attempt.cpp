// This process's part in an attempt. The driver is above it, unless it is a script's direct start.

#include <unistd.h>

#include "driver/attempts.hpp"
#include "os/clock.hpp"
#include "os/exit_status.hpp"
#include "os/log.hpp"
#include "os/temporary.hpp"
#include "python/binding.hpp"
#include "python/bindings/checks.hpp"
#include "python/bindings/repairs.hpp"
#include "python/current_build.hpp"

PYEXT_RECORD(pyext::ipc::Record, folder, project, directory, copy_prefix, returns_outputs,
             may_repair, wants_inputs, repairs, hidden_modules, installed, start_ns, has_installer,
             packages_before, packages_after);

namespace pyext::python {
namespace {

using ipc::Topic;
using repair::Evidence;

/// What is left to do when this process ends. Never destroyed, since Python has ended by then.
struct Ending {
    pid_t process = 0;
    ipc::Record attempt;
    Strings missed;
    std::optional<os::TemporaryDirectory> own_folder;  ///< Of a direct start.
};

Ending& ending() {
    static Ending& instance = *new Ending;
    return instance;
}

void end_process(int status) {
    Ending& end = ending();
    if (std::exchange(end.process, 0) != ::getpid()) {
        return;
    }
    const ipc::Record& attempt = end.attempt;
    // A script may catch even SystemExit.
    const bool is_overruled = has_failed_checks() && status == 0;
    status = is_overruled ? 1 : status;
    try {
        if (status != 0) {
            for (const std::string& module : end.missed) {
                Evidence{Evidence::Kind::missing, module}.add_to(attempt.journal);
            }
            repair::examine_project(attempt);
        }
        if (end.own_folder && end.own_folder->path() == attempt.folder) {
            const std::vector<Evidence> evidence = repair::evidence_in(attempt.journal.read());
            end.own_folder.reset();
            if (status != 128 + SIGINT) {
                const auto verdict =
                    repair::judge(status != 0, evidence, {}, {.python = attempt.python});
                for (const std::string& line : verdict.notes) {
                    log::write(log::Level::warning, "pyext: " + line);
                }
                repair::say_closing(verdict.closing);
            }
        }
    } catch (const Error& error) {
        log::debug(error.what());
    }
    if (is_overruled) {
        ::_exit(status);
    }
}

/// Empty if there is no place for it: only hints are then lost.
std::string make_own_folder(const std::string& project) try {
    ipc::Record record = ipc::Record::for_folder(ending().own_folder.emplace().path());
    record.python = PY_MINOR_VERSION;
    record.start_ns = os::exact_clock_ns();
    record.project = project;
    record.wants_inputs = current_settings().rebuild;
    record.publish();
    return record.folder;
} catch (const Error&) {
    ending().own_folder.reset();
    return {};
}

std::optional<ipc::Record> enter(const std::string& folder) {
    [[maybe_unused]] static const bool is_registered = (os::on_exit_status(end_process), true);
    std::optional<ipc::Record> record = ipc::Record::in(folder);
    use_attempt(record.value_or(ipc::Record{}));
    forget_checks();
    ending().attempt = current_attempt();
    ending().process = record ? ::getpid() : 0;
    log::hide_prefix(current_attempt().copy_prefix);
    return record;
}

void def_note(py::module_& module, const char* name, Topic topic) {
    module.def(name, [topic](const Text<Strings>& fields) {
        current_attempt().journal.add(topic, fields.value);
    });
}

}  // namespace

PYEXT_BINDINGS(attempt, module) {
    module.def("make_own_folder", &make_own_folder);
    module.def("enter", &enter);
    module.def("end_process", &end_process);
    module.def("set_missed", [](Strings modules) { ending().missed = std::move(modules); });
    module.def("goal", [] {
        const ipc::Goal& goal = current_attempt().goal;
        return py::make_tuple(goal.words, goal.config_settings, goal.output, goal.backend,
                              goal.import_path);
    });
    module.def("is_for_script",
               [] { return current_attempt().goal.kind == ipc::Goal::Kind::script; });
    module.def("checks_requirements", [] {
        return current_attempt().goal.checks_requirements || current_attempt().installed;
    });
    module.def("inputs", [] { return current_attempt().journal.read().all(Topic::inputs); });

    def_note(module, "note_needed", Topic::needed);
    def_note(module, "note_likely_imported", Topic::likely_imported);
    def_note(module, "note_likely_declared", Topic::likely_declared);
    def_note(module, "note_precautions", Topic::precaution);
    def_note(module, "note_package", Topic::package);
    module.def("note_result",
               [](const Strings& fields) { current_attempt().journal.add(Topic::result, fields); });
    module.def("note_raised", [](const py::bytes& pickled) {
        current_attempt().journal.add(Topic::exception, {std::string(pickled)});
    });
    module.def("note_outputs", [](const Strings& places, bool are_all) {
        current_attempt().journal.add(Topic::outputs, places);
        if (are_all) {
            current_attempt().journal.add(Topic::only_outputs, {});
        }
    });
}

}  // namespace pyext::python
