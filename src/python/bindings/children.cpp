#include "exec/nested/child_tools.hpp"
#include "python/bindings/jobs.hpp"
#include "python/bindings/repairs.hpp"
#include "repair/make_compiles.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::python {
namespace {

/// The command's words and variables, each if it has to change.
py::tuple prepare_child(const Strings& argv, const MaybeEnvironment& env,
                        const MaybeFolder& directory, bool is_job) {
    const os::Environment given = env ? *env : os::current_environment();
    os::Launch launch{.argv = argv, .directory = directory.value_or("."), .environment = given};
    const exec::BuildTool tool = exec::build_tool_in(argv);
    if (tool == exec::BuildTool::cmake) {
        note_cmake_for_repairs();
    }
    if (tool != exec::BuildTool::none) {
        finish_jobs_at_exit();
        current_executor().prepare_build_tool(launch, *capture_context(env));
    }
    // The engine sees for itself how a compile ends that is one of its jobs.
    const bool is_seen =
        is_job && toolchain::analyse(argv).kind != toolchain::Invocation::Kind::other;
    if (!is_seen && tool != exec::BuildTool::cmake && repair::may_start_compiler(argv)) {
        prepare_compiling_child(launch);
    }
    if (exec::may_start_python(launch)) {
        launch.environment = os::overlay(current_settings().variables(), *launch.environment);
        exec::keep_on_python_path(
            launch, py::module_::import("pyext._process").attr("STARTUP").cast<std::string>());
    }
    return py::make_tuple(launch.argv == argv ? std::nullopt : std::optional(launch.argv),
                          launch.environment == given ? std::nullopt : launch.environment);
}

os::Environment cmake_variables(std::optional<unsigned> parallel) {
    note_cmake_for_repairs();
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
