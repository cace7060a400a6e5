#include "driver/run/run.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>

#include "driver/preload.hpp"
#include "driver/run/summary.hpp"
#include "interpreters/target.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "sandbox/policy/limits.hpp"
#include "store/remote/credentials.hpp"
#include "store/remote/signing.hpp"
#include "takeover/unseen.hpp"

namespace pyext::driver {
namespace {

void export_run(const ipc::Record& run, std::string_view mark) {
    os::Environment variables = {{"LD_PRELOAD", os::get_variable("LD_PRELOAD").value_or("")},
                                 {ipc::run_variable, run.folder + std::string(mark)}};
    add_preload(variables, interpreters::find_package(), takeover::run_library, run.folder,
                os::own_executable());
    for (const auto& [name, value] : variables) {
        os::set_variable(name, value);
    }
}

/// Keeps of what `outer` allows only what `inner` allows too.
void narrow(Strings& outer, const Strings& inner, bool are_paths) {
    Strings both;
    for (const std::string& one : outer) {
        for (const std::string& other : inner) {
            if (one == other ||
                (are_paths && path::is_within(path::real(other), path::real(one)))) {
                both.push_back(other);
            } else if (are_paths && path::is_within(path::real(one), path::real(other))) {
                both.push_back(one);
            }
        }
    }
    outer = both;
}

/// `inner` has the flags below a sandboxed run, whose settings `outer` has.
settings::Settings confined_by(const settings::Settings& outer, const settings::Settings& inner) {
    settings::Settings both(outer.variables(), inner);
    both.sandbox = outer.sandbox;
    both.cache_dir = outer.cache_dir;
    both.project_root = outer.project_root;
    both.allow_read = outer.allow_read;
    both.allow_write = outer.allow_write;
    both.allow_env = outer.allow_env;
    both.allow_network = outer.allow_network && (!inner.sandbox || inner.allow_network);
    if (inner.sandbox) {
        narrow(both.allow_read, inner.allow_read, true);
        narrow(both.allow_write, inner.allow_write, true);
        narrow(both.allow_env, inner.allow_env, false);
    }
    const sandbox::Limits most = sandbox::limits_from_settings(outer);
    const auto lower = [](auto& limit, const auto& outer_limit, auto highest) {
        limit = limit && *limit < highest ? limit : outer_limit;
    };
    lower(both.max_time, outer.max_time, most.time);
    lower(both.max_memory, outer.max_memory, most.memory);
    lower(both.max_processes, outer.max_processes, most.processes);
    lower(both.max_output, outer.max_output, most.output);
    return both;
}

}  // namespace

RunResult run_with_takeover(const settings::Settings& settings, const Strings& argv,
                            const std::function<void()>& prepare) {
    const os::TemporaryDirectory folder;
    ipc::Record run = ipc::Record::for_folder(
        folder.path() + std::string(settings.sandbox ? takeover::confined_mark : ""));
    os::make_directories(run.folder);
    static_cast<void>(store::Keys::read(settings));
    settings::Settings shared = store::with_relay(settings, os::own_executable());
    shared.python.reset();                          // Each build's front end chooses that.
    shared.cache_dir = settings.cache_directory();  // tox gives its builds another home.
    run.settings = shared.variables();
    run.slots = {path::join(run.folder, "slots"), settings.jobs.value_or(os::usable_cores())};
    os::write_file(run.slots.file, "");  // A confined build could not make it.
    run.publish();

    const os::Ending ending = os::supervise([&]() -> int {
        if (prepare) {
            prepare();
        }
        export_run(run, "");
        store::drop_credentials(shared);
        ::unsetenv(ipc::build_variable);
        if (settings.sandbox) {
            if (const char* cause = takeover::why_unseen_on_path(argv.front().c_str())) {
                report_refusal(argv.front(), cause);
                return takeover::status_of_refusal;
            }
        }
        if (settings.sandbox || settings.rebuild) {
            // Until 25.3, pip would otherwise run setup.py directly, which is refused.
            os::set_variable("PIP_USE_PEP517", "1");
        }
        ::execvp(argv.front().c_str(), os::c_array(argv).data());
        throw os::cannot_start(argv.front(), errno);
    });
    const std::vector<SummaryEntry> entries = summary_entries(run.journal.read());
    // The outermost run has the summary of all.
    std::ranges::for_each(entries, &SummaryEntry::report);
    return {ending, outer_run() ? Strings() : summary_lines(entries)};
}

std::optional<ipc::Record> outer_run() {
    return ipc::Record::find(os::current_environment(), ipc::run_variable);
}

settings::Settings effective_settings(const settings::Settings& flags) {
    const os::Environment variables = os::current_environment();
    const auto run = outer_run();
    if (!run && os::value_in(variables, ipc::run_variable).ends_with(takeover::confined_mark)) {
        throw Error(ErrorKind::usage, "the `pyext run --sandbox` that started this has ended");
    }
    if (!run) {
        return settings::Settings(variables, flags);
    }
    // Below a sandboxed run, a project may have had its front end set any variable.
    const settings::Settings outer(run->settings);
    return outer.sandbox ? confined_by(outer, flags)
                         : settings::Settings(os::overlay(run->settings, variables), flags);
}

void join_outer_run() {
    if (remove_preload(takeover::run_library)) {
        if (void* const stop = ::dlsym(RTLD_DEFAULT, takeover::stop_function)) {
            reinterpret_cast<void (*)()>(stop)();
        }
    }
}

void leave_outer_run(const ipc::Record& run) { export_run(run, takeover::seen_mark); }

}  // namespace pyext::driver
