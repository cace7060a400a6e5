#include "exec/nested/child_tools.hpp"
#include "python/bindings/jobs.hpp"

namespace pyext::python {
namespace {

/// The variables for a command, if they have to change, and the descriptors that it must inherit.
py::tuple prepare_child(const Strings& argv, const MaybeEnvironment& env,
                        const MaybeFolder& directory, bool can_inherit) {
    os::Launch launch{.argv = argv, .directory = directory.value_or(".")};
    if (exec::build_tool_in(argv) != exec::BuildTool::none) {
        finish_jobs_at_exit();
        const auto context = capture_context(env);
        launch.environment = context->environment;
        current_executor().prepare_build_tool(launch, *context);
        if (can_inherit) {
            current_executor().share_slots(launch, *capture_context(launch.environment));
        }
    }
    return py::make_tuple(launch.environment, launch.inherited);
}

os::Environment cmake_variables(std::optional<unsigned> parallel) {
    finish_jobs_at_exit();
    const auto context = capture_context();
    exec::Executor& executor = current_executor();
    return executor.cmake_variables(*context, parallel.value_or(executor.slots()));
}

}  // namespace

PYEXT_BINDINGS(children, module) {
    module.def("prepare", &prepare_child);
    module.def("cmake_variables", &cmake_variables);
}

}  // namespace pyext::python
