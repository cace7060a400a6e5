#include "driver/launch.hpp"
#include "driver/preload.hpp"
#include "exec/nested/child_tools.hpp"
#include "exec/nested/launcher.hpp"
#include "python/bindings/jobs.hpp"
#include "python/bindings/repairs.hpp"
#include "takeover/protocol.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::python {
namespace {

/// Has the compilers below make run through the cache and the review of old code. Once a build has
/// failed, the same goes for any other child that may start one, so that they can be repaired.
void intercept_compiles(os::Launch& launch) {
    const driver::Compiles compiles = driver::compiles_of(launch.argv);
    const bool watches_all = driver::watches_all_compiles(current_attempt());
    if (compiles != driver::Compiles::none) {
        note_evidence({repair::Evidence::Kind::make});
    } else if (!watches_all) {
        return;
    }
    const Strings launcher = exec::launcher_command(package_folder());
    if (!launcher.empty() &&
        (watches_all ||
         (compiles == driver::Compiles::by_make &&
          (current_cache() || current_attempt().may_repair)) ||
         repair::has(current_repairer().applied(), repair::Id::make_compiles))) {
        finish_jobs_at_exit();
        os::Environment& variables = launch.environment.value();
        variables = os::overlay(variables,
                                current_executor().launcher_variables(*capture_context(variables)));
        driver::add_preload(variables, package_folder(), takeover::make_library,
                            variables[ipc::build_variable], launcher.front());
    }
}

/// The command's words and variables, each if it has to change.
py::tuple prepare_child(const Strings& argv, const MaybeEnvironment& env,
                        const MaybeFolder& directory, bool is_job) {
    const os::Environment given = env ? *env : os::current_environment();
    os::Launch launch{.argv = argv, .directory = directory.value_or("."), .environment = given};
    const exec::BuildTool tool = exec::build_tool_in(argv);
    if (tool == exec::BuildTool::cmake) {
        note_evidence({repair::Evidence::Kind::cmake});
    }
    if (tool != exec::BuildTool::none) {
        finish_jobs_at_exit();
        current_executor().prepare_build_tool(launch, *capture_context(env));
    }
    // The engine sees for itself how a compile ends that is one of its jobs.
    const bool is_seen =
        is_job && toolchain::analyse(argv).kind != toolchain::Invocation::Kind::other;
    // CMake has pyext for its launcher, but a project may set its own, and links have none.
    if (!is_seen &&
        (tool != exec::BuildTool::cmake || driver::watches_all_compiles(current_attempt()))) {
        intercept_compiles(launch);
    }
    if (exec::may_start_python(launch)) {
        launch.environment = os::overlay(current_settings().variables(), *launch.environment);
        if (const std::string& folder = current_attempt().folder; !folder.empty()) {
            launch.environment->emplace(ipc::build_variable, folder);
        }
        exec::keep_on_python_path(
            launch, py::module_::import("pyext._process").attr("STARTUP").cast<std::string>());
    }
    return py::make_tuple(launch.argv == argv ? std::nullopt : std::optional(launch.argv),
                          launch.environment == given ? std::nullopt : launch.environment);
}

os::Environment cmake_variables(std::optional<unsigned> parallel) {
    note_evidence({repair::Evidence::Kind::cmake});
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
