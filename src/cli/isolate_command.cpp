#include "cli/subcommand.hpp"
#include "driver/environments.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::cli {
namespace {

/// Runs the Python of an isolated environment, for a rebuild on import whose requirements are gone.
int run_isolated(const Arguments& arguments) {
    driver::BuildRequest request{.source = path::current_directory(),
                                 .goal = {},
                                 .python = interpreters::find_target(arguments.settings),
                                 .settings = arguments.settings};
    request.package = interpreters::find_package();
    request.settings.isolated = true;
    request.settings.no_repair = true;
    driver::Environments environments(request);
    driver::Environment environment = environments.for_requirements(arguments.values("with"));
    environment.variables["PATH"] +=
        ":" + os::get_variable("PATH").value_or(os::default_search_path);
    Strings argv = {environment.python.executable};
    extend(argv, arguments.operands);
    const os::Ending ending = os::supervise([&]() -> int {
        for (const auto& [name, value] : environment.variables) {
            os::set_variable(name, value);
        }
        os::replace_process(argv);
    });
    return ending.shell_status();
}

const bool isolate_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "isolate",
            .operands = "-- ARGS...",
            .options = {{"with", "REQUIREMENT", "Install this first"}},
            .run = run_isolated};
});

}  // namespace
}  // namespace pyext::cli
