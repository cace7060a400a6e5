#include "audit/inside.hpp"

#include <cstdlib>

#include "archive/unpack.hpp"
#include "audit/reading/outdated_sources.hpp"
#include "audit/recording/wheel_inspection.hpp"
#include "driver/goal.hpp"
#include "interpreters/hosting.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/supervisor/events.hpp"

namespace pyext::audit {

int perform(ipc::Record attempt, const interpreters::TargetPython& python,
            const settings::Settings& settings) {
    const auto send = [](const Message& message) {
        MessageWriter writer(sandbox::channel_descriptor);
        writer.add(message);
        writer.flush();
    };
    // The word after the goal names a folder's script, or an archive's subdirectory.
    const bool is_archive = !attempt.archive.empty();
    const std::string part = attempt.goal.words.at(1);
    if (!driver::enter_project(attempt, is_archive ? part : "")) {
        return 1;
    }
    const std::string& goal = attempt.goal.words.at(0);
    const std::string script = is_archive ? "" : part;
    const std::string& copy = attempt.goal.words.at(2);
    const std::string tree = is_archive ? archive::project_folder_in(copy) : copy;
    const std::string& output = attempt.goal.output;
    send({.kind = Kind::layout, .fields = {tree, attempt.project}});
    read_outdated_sources(send);

    const std::int64_t start_ns = os::file_clock_ns();
    const auto build = [&]() -> int {
        std::exit(interpreters::run_python(
            python, settings, driver::module_call("pyext._audit", {tree, script, output, goal})));
    };
    if (goal != "wheel") {
        return build();
    }
    const os::Ending ending = os::supervise(build, [] {
        prepare_inspection();
        return false;
    });
    // A script may ignore where it was told to put the wheel.
    const std::string folder =
        os::list_names(output).empty() ? path::join(attempt.project, "dist") : output;
    for (const std::string& name : os::list_names(folder)) {
        const std::string wheel = path::join(folder, name);
        if (name.ends_with(".whl") && os::status(wheel).changed_ns > start_ns) {
            inspect_wheel(wheel, tree, start_ns, send);
        }
    }
    return ending.shell_status();
}

}  // namespace pyext::audit
