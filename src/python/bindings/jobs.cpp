#include "python/bindings/jobs.hpp"

#include "os/process.hpp"
#include "python/binding.hpp"
#include "python/bindings/repairs.hpp"

namespace pyext::python {

void wait_for(const std::function<void(exec::Cancel&)>& body) {
    const auto run_handlers = [] {
        const py::gil_scoped_acquire held;
        if (PyErr_CheckSignals() != 0) {
            throw py::error_already_set();
        }
    };
    exec::Cancel cancel(os::is_main_thread() ? run_handlers : std::function<void()>());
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
    exec::Executor& executor = current_executor();
    const auto failure = run_with_repairs(commands, [&](const std::vector<Strings>& repaired) {
        std::optional<exec::Failure> first;
        wait_for([&](exec::Cancel& cancel) { first = executor.run(repaired, context, cancel); });
        return first;
    });
    if (failure) {
        set_python_error(Error(failure->is_late_compile ? ErrorKind::compile : ErrorKind::exec,
                               failure->message));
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
    current_executor().expect(groups, capture_context(env, directory));
}

void record_step(const std::string& kind, const std::string& label, double start, double seconds,
                 const std::string& reason, const std::string& not_kept) {
    const exec::Why why = exec::Why::parse(reason);
    current_executor().report({.kind = kind,
                               .label = label,
                               .start = start,
                               .seconds = seconds,
                               .is_reused = why.reason == exec::Reason::cached,
                               .why = why,
                               .not_kept = exec::Why::parse(not_kept)});
}

void finish_jobs() {
    exec::Executor& executor = current_executor();
    const std::vector<exec::Step> steps = [&] {
        const py::gil_scoped_release released;
        return executor.finish();
    }();
    const auto count = [&](const auto& test) {
        return std::to_string(std::ranges::count_if(steps, [&](const exec::Step& step) {
            return !step.has_failed && (step.kind == "compile" || step.kind == "translate") &&
                   test(step);
        }));
    };
    if (!steps.empty()) {
        current_attempt().journal.add(
            ipc::Topic::work,
            {count([](const auto& step) { return !step.is_reused && step.kind == "translate"; }),
             count([](const auto& step) { return !step.is_reused && step.kind == "compile"; }),
             count([](const auto& step) { return step.is_reused; })});
    }
}

}  // namespace

void finish_jobs_at_exit() { py::getattr(py::module_::import("pyext._engine"), "jobs"); }

PYEXT_BINDINGS(jobs, module) {
    const py::arg_v env("env", py::none());
    const py::arg_v directory("directory", py::none());
    module.def("run", &run_command, "argv"_a, env, directory);
    module.def("run_all", &run_commands, "commands"_a, env, directory);
    module.def("expect", &expect_commands, "groups"_a, env, directory);
    module.def("forget", [] { current_executor().forget(); });
    module.def(
        "configure",
        [](std::optional<unsigned> parallel, bool force) {
            current_executor().configure(parallel, force);
        },
        "parallel"_a = py::none(), "force"_a = false);
    module.def("set_depends",
               [](std::optional<Strings> depends) { target_depends() = std::move(depends); });
    module.def("slots", [] {
        capture_context();
        return current_executor().slots();
    });
    module.def("join_outer_build", &join_outer_build);
    module.def("record", &record_step, "kind"_a, "label"_a, "start"_a, "seconds"_a, "reason"_a,
               "not_kept"_a = "");
    module.def("finish", &finish_jobs);
    py::module_::import("atexit").attr("register")(module.attr("finish"));
}

}  // namespace pyext::python
