// Gives the driver a hook that a front end has called in this process.

#include "driver/build.hpp"
#include "driver/run/run.hpp"
#include "driver/run/summary.hpp"
#include "exec/nested/launcher.hpp"
#include "os/exit_status.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"
#include "store/remote/credentials.hpp"

namespace pyext::python {
namespace {

/// `attempt` takes the folder of a record, and for a fork its variables. It gives the exit status.
class PythonCaller final : public driver::HookCaller {
public:
    explicit PythonCaller(py::object attempt) : attempt_(std::move(attempt)) {}

    int call_here(const ipc::Record& attempt) override {
        return attempt_(attempt.folder, py::none()).cast<int>();
    }

    os::Ending call_in_fork(const ipc::Record& attempt,
                            const settings::Settings& settings) override {
        // A Ctrl-C between two attempts has only set Python's flag.
        if (PyErr_CheckSignals() != 0) {
            throw py::error_already_set();
        }
        const auto body = [&] {
            PyOS_AfterFork_Child();
            use_settings(settings);
            return attempt_(attempt.folder, settings.variables()).cast<int>();
        };
        std::optional<py::gil_scoped_release> released;
        const auto after_fork = [&] {
            if (!released) {
                PyOS_AfterFork_Parent();
                released.emplace();
            }
        };
        PyOS_BeforeFork();
        try {
            return os::supervise(body, after_fork);
        } catch (const Error&) {
            if (!released) {
                PyOS_AfterFork_Parent();
            }
            throw;
        }
    }

private:
    py::object attempt_;
};

py::tuple call_hook(const Strings& words, const std::string& output, const std::string& backend,
                    const Strings& import_path, const py::object& attempt) {
    const py::module_ sys = py::module_::import("sys");
    PythonCaller caller(attempt);
    driver::BuildRequest request{.source = path::current_directory(),
                                 .goal = {.kind = ipc::Goal::Kind::hook,
                                          .words = words,
                                          .output = output,
                                          .backend = backend,
                                          .import_path = import_path},
                                 .python = {sys.attr("executable").cast<std::string>(),
                                            "3." + std::to_string(PY_MINOR_VERSION) +
                                                sys.attr("abiflags").cast<std::string>()},
                                 .settings = current_settings(),
                                 .package = package_folder(),
                                 .is_for_front_end = true,
                                 .caller = &caller};
    request.settings.isolated = false;
    // What such an install has read must be the user's files, and not those of a copy.
    if (request.settings.rebuild && words.front().ends_with("_editable")) {
        request.settings.no_repair = true;
    }
    const driver::BuildResult result = driver::build(std::move(request));
    // The front end has yet to print the exception.
    if (!result.closing.empty()) {
        os::on_exit_status([lines = result.closing](int status) {
            repair::say_closing(status == 0 ? Strings() : lines);
        });
    }
    return py::make_tuple(result.ending.shell_status(), result.ending.stop_signal, result.answer,
                          py::bytes(result.exception));
}

/// For a Python that no pyext has started. Gives the variables that have changed.
std::map<std::string, std::optional<std::string>> withhold_credentials() {
    const Strings launcher = exec::launcher_command(package_folder());
    std::map<std::string, std::optional<std::string>> changed;
    for (const std::string& name : store::drop_credentials(store::with_relay(
             settings::Settings(os::current_environment()), launcher.empty() ? "" : launcher[0]))) {
        changed[name] = os::get_variable(name.c_str());
    }
    return changed;
}

}  // namespace

PYEXT_BINDINGS(driver, module) {
    module.def("call_hook", &call_hook);
    module.def("withhold_credentials", &withhold_credentials);
    module.def("join_outer_run", &driver::join_outer_run);
    module.def("report_refusal", [](const Text<>& reason) {
        using driver::SummaryEntry;
        SummaryEntry{.folder = path::current_directory(),
                     .python = "3." + std::to_string(PY_MINOR_VERSION),
                     .outcome = SummaryEntry::Outcome::failed,
                     .notes = {reason.value}}
            .report();
    });
}

}  // namespace pyext::python
