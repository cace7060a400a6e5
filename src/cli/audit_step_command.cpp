// The part of `pyext audit` that runs inside the sandbox: it unpacks an sdist, has a Python read
// and build the project, and looks into the wheel.

#include <unistd.h>

#include "archive/unpack.hpp"
#include "audit/reading/ageing.hpp"
#include "audit/recording/wheel_inspection.hpp"
#include "cli/subcommand.hpp"
#include "interpreters/hosting.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/supervisor/events.hpp"
#include "sources/project_source.hpp"

namespace pyext::cli {
namespace {

int run_audit_step(const Arguments& arguments) {
    constexpr std::size_t operand_count = 5;
    const Strings& operands = arguments.operands;
    if (operands.size() != operand_count) {
        throw Error(ErrorKind::usage, "only pyext audit runs this command");
    }
    const auto send = [](const audit::Message& message) {
        audit::MessageWriter writer(sandbox::channel_descriptor);
        writer.add(message);
        writer.flush();
    };
    const interpreters::TargetPython target = interpreters::find_target(arguments.settings);
    const os::Steps steps;
    std::string project = operands[0];
    std::string tree = operands[1];
    const std::string& output = operands[3];
    if (!os::is_directory(project)) {
        if (const int status = sources::unpack_project(steps, project, tree); status != 0) {
            return status;
        }
        tree = project = archive::project_folder_in(tree);
    }
    send({.kind = audit::Kind::layout, .fields = {tree, project}});

    if (::chdir(project.c_str()) == 0) {
        audit::read_for_ageing(send);
    }

    const std::int64_t start_ns = os::file_clock_ns();
    const auto build = [&] {
        return interpreters::run_module(target, arguments.settings, project, "pyext._audit",
                                        {tree, operands[2], output, operands[4]});
    };
    if (operands[4] != "wheel") {
        return build();
    }
    const int status = steps.run(build, audit::prepare_inspection);
    // A script may ignore where it was told to put the wheel.
    const std::string folder =
        os::list_names(output).empty() ? path::join(project, "dist") : output;
    for (const std::string& name : os::list_names(folder)) {
        const std::string wheel = path::join(folder, name);
        if (name.ends_with(".whl") && os::status(wheel).changed_ns > start_ns) {
            audit::inspect_wheel(wheel, tree, start_ns, send);
        }
    }
    return status;
}

const bool audit_step_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "audit-step",
            .operands = "SOURCE TREE SCRIPT OUTPUT wheel|metadata",
            .run = run_audit_step};
});

}  // namespace
}  // namespace pyext::cli
