#include "exec/executor.hpp"
#include "python/binding.hpp"

namespace pyext::python {
namespace {

void run_commands(const std::vector<Strings>& commands, const std::optional<os::Environment>& env) {
    auto context = std::make_shared<exec::Context>(exec::Context::current());
    if (env) {
        context->environment = *env;
    }
    std::vector<exec::Action> actions;
    for (const Strings& argv : commands) {
        actions.push_back({argv, context});
    }
    std::optional<exec::Failure> failure;
    {
        const py::gil_scoped_release released;
        exec::Cancel cancel;
        failure = exec::Executor::instance().run(actions, cancel);
    }
    if (failure) {
        set_python_error(Error(ErrorKind::exec, failure->message));
        const py::error_already_set raised;
        raised.value().attr("returncode") = failure->status;
        raised.value().attr("command") = failure->argv;
        throw raised;
    }
}

}  // namespace

PYEXT_BINDINGS(jobs, module) {
    module.def(
        "run",
        [](const Strings& argv, const std::optional<os::Environment>& env) {
            run_commands({argv}, env);
        },
        "argv"_a, "env"_a = py::none());
    module.def("run_all", &run_commands, "commands"_a, "env"_a = py::none());
    module.def("expect", [](const std::vector<std::vector<Strings>>&) {}, "groups"_a);
    module.def("forget", [] {});
    module.def(
        "configure", [](std::optional<unsigned>, bool) {}, "parallel"_a = py::none(),
        "force"_a = false);
}

}  // namespace pyext::python
