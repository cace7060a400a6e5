#include "python/bindings/jobs.hpp"

#include <pthread.h>
#include <unistd.h>

#include "exec/executor.hpp"
#include "exec/nested.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"

namespace pyext::python {

using exec::Executor;

std::shared_ptr<const exec::Context> capture_context(const MaybeEnvironment& env,
                                                     const MaybeFolder& directory) {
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

void wait_for(const std::function<void(exec::Cancel&)>& body) {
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

namespace {

void run_commands(const std::vector<Strings>& commands, const MaybeEnvironment& env,
                  const MaybeFolder& directory) {
    const auto context = capture_context(env, directory);
    if (PySys_Audit("pyext.commands", "OO", py::cast(commands).ptr(),
                    py::cast(context->directory).ptr()) != 0) {
        throw py::error_already_set();
    }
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

py::tuple share_slots(const Strings& argv, const MaybeEnvironment& env) {
    const auto context = capture_context(env);
    os::Launch launch{.argv = argv, .environment = context->environment};
    exec::offer_jobserver(launch, *context, Executor::instance().workshop());
    const bool is_offered = launch.environment != context->environment;
    return py::make_tuple(is_offered ? launch.environment : std::nullopt, launch.inherited);
}

bool join_outer_build() {
    Executor& executor = Executor::instance();
    exec::Context context = exec::Context::current();
    if (executor.workshop().folder.path_if_made() ||
        !exec::join_outer_build(context, executor.workshop())) {
        return false;
    }
    executor.configure(context.options.jobs, context.options.force);
    static_cast<void>(executor.prepare(std::move(context)));
    return true;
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
    module.def("join_outer_build", &join_outer_build);
    module.def("share_slots", &share_slots, "argv"_a, env);
    module.def("record", &record_step, "kind"_a, "label"_a, "start"_a, "seconds"_a, "reason"_a,
               "not_kept"_a = "");
    module.def("finish", &finish_jobs);
    py::module_::import("atexit").attr("register")(module.attr("finish"));
}

}  // namespace pyext::python
