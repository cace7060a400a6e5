#include <pthread.h>
#include <unistd.h>

#include "exec/executor.hpp"
#include "exec/nested.hpp"
#include "exec/outside_work.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::exec::OutsideWork, read, missed, outputs, text, started_ns);

namespace pyext::python {
namespace {

using exec::Executor;
using MaybeEnvironment = std::optional<os::Environment>;
using MaybeFolder = std::optional<std::string>;

std::shared_ptr<const exec::Context> capture_context(const MaybeEnvironment& env = {},
                                                     const MaybeFolder& directory = {}) {
    exec::Context context = exec::Context::current();
    if (env) {
        context.environment = *env;
    }
    if (directory) {
        context.directory = path::real(*directory);
    }
    context.package_folder =
        path::dirname(py::module_::import("pyext._engine").attr("__file__").cast<std::string>());
    if (context.options.portable_paths) {
        const py::module_ sys = py::module_::import("sys");
        Strings import_path;
        for (const py::handle entry : sys.attr("path")) {
            import_path.push_back(py::str(entry).cast<std::string>());
        }
        context.environment_folders =
            exec::environment_folders(sys.attr("prefix").cast<std::string>(),
                                      sys.attr("base_prefix").cast<std::string>(), import_path);
    }
    return Executor::instance().prepare(std::move(context));
}

/// Calls `body` without the GIL, letting Python's signal handlers run while it waits.
template <typename Body>
void wait_for(Body body) {
    const auto run_handlers = [] {
        const py::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0) {
            throw py::error_already_set();
        }
    };
    exec::Cancel cancel(::gettid() == ::getpid() ? run_handlers : std::function<void()>());
    std::exception_ptr raised;
    // No destructor may take the GIL back: that ends a daemon thread once Python is exiting.
    PyThreadState* const state = PyEval_SaveThread();
    try {
        body(cancel);
    } catch (const std::exception&) {
        raised = std::current_exception();
    }
    PyEval_RestoreThread(state);
    if (PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
    }
    if (raised) {
        std::rethrow_exception(raised);
    }
}

void run_commands(const std::vector<Strings>& commands, const MaybeEnvironment& env,
                  const MaybeFolder& directory) {
    const auto context = capture_context(env, directory);
    std::optional<exec::Failure> failure;
    wait_for([&](exec::Cancel& cancel) {
        failure = Executor::instance().run(commands, context, cancel);
    });
    if (failure) {
        set_python_error(Error(ErrorKind::exec, failure->message));
        py::error_already_set raised;
        raised.value().attr("returncode") = failure->status;
        raised.value().attr("command") = failure->argv;
        throw std::move(raised);
    }
}

void run_command(const Strings& argv, const MaybeEnvironment& env, const MaybeFolder& directory) {
    run_commands({argv}, env, directory);
}

void expect_commands(const std::vector<std::vector<Strings>>& groups, const MaybeEnvironment& env,
                     const MaybeFolder& directory) {
    Executor::instance().expect(groups, capture_context(env, directory));
}

/// The result gives the slot back when it is called or collected, in this process only.
py::object take_slot(bool wait, bool guess, std::uint64_t memory) {
    capture_context();
    const std::shared_ptr<exec::Pool::Slot> slot(
        new exec::Pool::Slot(Executor::instance().workshop().pool,
                             guess ? exec::Pool::Urgency::guess : exec::Pool::Urgency::real),
        [owner = ::getpid()](const exec::Pool::Slot* taken) {
            if (owner == ::getpid()) {
                delete taken;
            }
        });
    if (wait) {
        wait_for([&](exec::Cancel& cancel) { slot->take(memory, cancel); });
    } else if (!slot->try_take(memory)) {
        return py::none();
    }
    return py::cpp_function([slot, owner = ::getpid()] {
        if (owner == ::getpid()) {
            slot->release();
        }
    });
}

py::tuple share_slots(const Strings& argv, const MaybeEnvironment& env) {
    const auto context = capture_context(env);
    os::Launch launch{.argv = argv, .environment = context->environment};
    exec::offer_jobserver(launch, *context, Executor::instance().workshop());
    const bool is_offered = launch.environment != context->environment;
    return py::make_tuple(is_offered ? launch.environment : std::nullopt, launch.inherited);
}

py::tuple look_up(const std::string& key, const Strings& outputs) {
    const auto [text, why] =
        exec::recall(key, outputs, capture_context(), Executor::instance().workshop());
    return py::make_tuple(text, why.describe());
}

std::string store_work(const std::string& key, const exec::OutsideWork& work) {
    return exec::memorise(key, work, capture_context(), Executor::instance().workshop()).describe();
}

void record_step(const std::string& kind, const std::string& label, double start, double seconds,
                 const std::string& reason, const std::string& not_kept) {
    const exec::Why why = exec::Why::parse(reason);
    Executor::instance().workshop().report.add({.kind = kind,
                                                .label = label,
                                                .start = start,
                                                .seconds = seconds,
                                                .is_reused = why.reason == exec::Reason::cached,
                                                .why = why,
                                                .not_kept = exec::Why::parse(not_kept)},
                                               exec::Options::from_settings());
}

void finish_jobs() {
    const exec::Options options = exec::Options::from_settings();
    const py::gil_scoped_release released;
    Executor::instance().finish(options);
}

}  // namespace

PYEXT_BINDINGS(jobs, module) {
    const py::arg_v env("env", py::none());
    const py::arg_v directory("directory", py::none());
    module.def("run", &run_command, "argv"_a, env, directory);
    module.def("run_all", &run_commands, "commands"_a, env, directory);
    module.def("expect", &expect_commands, "groups"_a, env, directory);
    module.def("forget", [] { Executor::instance().forget(); });
    module.def(
        "configure",
        [](std::optional<unsigned> parallel, bool force) {
            Executor::instance().configure(parallel, force);
        },
        "parallel"_a = py::none(), "force"_a = false);
    module.def("slots", [] {
        capture_context();
        return Executor::instance().workshop().pool.size();
    });
    module.def("launcher", [] { return exec::launcher_command(*capture_context()); });
    module.def("nested_environment", [] {
        return exec::launcher_environment(*capture_context(), Executor::instance().workshop());
    });
    module.def("share_slots", &share_slots, "argv"_a, env);
    module.def("take_slot", &take_slot, "wait"_a = true, "guess"_a = false, "memory"_a = 0);
    module.def("file_clock", &exec::file_clock_ns);
    module.def("look_up", &look_up, "key"_a, "outputs"_a);
    module.def("store", &store_work, "key"_a, "work"_a);
    module.def("record", &record_step, "kind"_a, "label"_a, "start"_a, "seconds"_a, "reason"_a,
               "not_kept"_a = "");
    module.def("finish", &finish_jobs);
    py::module_::import("atexit").attr("register")(module.attr("finish"));
}

}  // namespace pyext::python
