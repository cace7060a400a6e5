#include "driver/goal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "archive/unpack.hpp"
#include "check/sdist_contents.hpp"
#include "driver/run/run.hpp"
#include "interpreters/hosting.hpp"
#include "os/clock.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/open_watch.hpp"
#include "os/path.hpp"
#include "repair/compile_repairs.hpp"
#include "sources/project_source.hpp"

namespace pyext::driver {
namespace {

/// Gives the status of the Python with these arguments, unless this process has become it.
using RunPython = std::function<int(const Strings&)>;

/// In a fork, because libarchive's libraries must not get in before the script's.
Strings files_left_out_of_sdist(const ipc::Record& attempt) {
    const std::string list = path::join(attempt.folder, "left-out");
    const std::string separator(1, '\0');
    const bool is_listed =
        attempt.archive.empty() && os::succeeds_in_fork([&] {
            const std::string sdist = path::join(
                attempt.goal.output, attempt.journal.read().all(ipc::Topic::result).at(0));
            os::write_file(
                list, text::join(check::files_left_out(sdist, attempt.project, attempt.start_ns),
                                 separator));
        });
    return is_listed ? text::split(os::read_file(list), separator) : Strings();
}

/// Each gets a fresh interpreter, as with any front end.
int build_sdist_and_wheel(const ipc::Record& attempt, const RunPython& python) {
    const auto build_one = [&](const std::string& kind) {
        const os::Ending ending = os::supervise(
            [&]() -> int { std::exit(python(module_call("pyext._backend", {kind}))); });
        return ending.status == 0 ? -ending.stop_signal : ending.status;
    };
    if (const int status = build_one("sdist"); status != 0) {
        return status;
    }
    const os::OpenWatch watch(files_left_out_of_sdist(attempt));
    const int status = build_one("wheel");
    if (status == 0) {
        check::warn_of_files_left_out(watch.opened(), attempt.project);
    }
    return status;
}

}  // namespace

ipc::Record record_for(const BuildRequest& request, const Plan& plan, const std::string& folder) {
    ipc::Record record = ipc::Record::for_folder(folder);
    record.goal = request.goal;
    record.python = request.python.minor();
    record.start_ns = os::exact_clock_ns();
    record.may_repair = may_repair(request.settings, request.source);
    record.repairs = repair::as_fields(plan.repairs);
    record.losses = plan.losses;
    record.accepts_losses = plan.accepts_losses;
    record.user_flags = repair::flags_in_variables();
    std::ranges::copy_if(
        plan.precautions, std::back_inserter(record.hidden_modules), [&](const std::string& name) {
            return std::ranges::count(plan.repairs, name, &repair::Applied::subject) == 0;
        });
    record.answered = plan.answered;
    if (request.settings.isolated) {
        record.installed = plan.requirements;
    }
    record.wants_inputs = request.settings.rebuild || request.wants_inputs;
    record.slots = request.slots;
    if (const auto run = outer_run()) {
        // Below a build's own job, waiting for a slot could mean waiting for that job.
        const auto outer = ipc::Record::find(os::current_environment());
        record.slots = outer && outer->launchers ? ipc::Slots{} : run->slots;
    }
    return record;
}

Strings module_call(const std::string& module, const Strings& arguments) {
    // `-c` puts the current folder on `sys.path`, from where the project could supply a module.
    Strings words{"-c", "import sys; sys.path[:] = filter(None, sys.path); from " + module +
                            " import main; main(*sys.argv[1:])"};
    extend(words, arguments);
    return words;
}

bool enter_project(ipc::Record& attempt, const std::string& subdirectory) {
    if (!attempt.archive.empty()) {
        if (!sources::unpack_project(attempt.archive, attempt.project, subdirectory)) {
            return false;
        }
        const std::string top = archive::project_folder_in(attempt.project);
        attempt.directory = attempt.project =
            subdirectory.empty() ? top : path::real(path::join(top, subdirectory));
        attempt.start_ns = os::exact_clock_ns();
        attempt.publish();
    }
    if (attempt.directory != path::current_directory()) {
        if (::chdir(attempt.directory.c_str()) != 0) {
            throw Error::system("cannot enter", attempt.directory);
        }
        os::set_variable("PWD", attempt.directory);
    }
    os::set_variable(ipc::build_variable, attempt.folder);
    return true;
}

void perform(ipc::Record attempt, const interpreters::TargetPython& python,
             const settings::Settings& settings) {
    // If a standard stream was closed, one of the driver's files has its number.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) == FD_CLOEXEC) {
            ::close(stream);
        }
    }
    const RunPython run = std::bind_front(interpreters::run_python, python, settings);
    const Strings& words = attempt.goal.words;
    const int status = !enter_project(attempt)                        ? 1
                       : attempt.goal.kind == ipc::Goal::Kind::script ? run(words)
                       : words.size() == 1 ? run(module_call("pyext._backend", words))
                                           : build_sdist_and_wheel(attempt, run);
    std::exit(os::pass_on(status));
}

}  // namespace pyext::driver
