#include "audit/inside.hpp"
#include "cli/subcommand.hpp"
#include "driver/goal.hpp"
#include "os/error.hpp"
#include "project/options/tool_table.hpp"

namespace pyext::cli {
namespace {

/// What the driver starts inside the sandbox.
int run_attempt(const Arguments& arguments) {
    const auto attempt = ipc::Record::find(os::current_environment());
    if (!attempt) {
        throw Error(ErrorKind::usage, "only pyext itself runs this command");
    }
    const interpreters::TargetPython python = interpreters::find_target(arguments.settings);
    if (attempt->goal.kind == ipc::Goal::Kind::audit) {
        return audit::perform(*attempt, python, arguments.settings);
    }
    settings::Settings settings = project::with_tool_table(arguments.settings, attempt->project);
    settings.sandbox = arguments.settings.sandbox;
    driver::perform(*attempt, python, settings);
}

const bool attempt_is_known =
    register_subcommand([]() -> Subcommand { return {.name = "attempt", .run = run_attempt}; });

}  // namespace
}  // namespace pyext::cli
