// Calls that name a process, under Landlock, where the build shares the machine's process numbers.

#include <sys/resource.h>

#include <algorithm>

#include "os/process_table.hpp"
#include "sandbox/supervisor/handlers.hpp"

namespace pyext::sandbox {
namespace {

/// A group lies within one session, and the build's sessions are its own, so one member decides.
bool is_own_group(const Supervision& supervision, long long group) {
    return std::ranges::any_of(
        os::Descendants(supervision.reaper).list(),
        [&](const os::ProcessStatus& process) { return process.group == group; });
}

}  // namespace

void handle_process(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    // These are watched only so that they stall once the build is over: no process can then keep
    // ahead of the reaper by changing its group.
    if (row.treatment == Treatment::regroup) {
        call.proceed();
        return;
    }
    if (row.treatment == Treatment::set_priority && call.int_argument(0) != PRIO_PROCESS) {
        call.finish(EPERM);
        return;
    }
    const pid_t target = call.int_argument(row.detail);
    const bool is_group = row.treatment == Treatment::signal && target < -1;
    if (target == 0 || (is_group ? is_own_group(supervision, -static_cast<long long>(target))
                                 : os::descends_from(target, supervision.reaper))) {
        call.proceed();
        return;
    }
    // As in a PID namespace, a process outside does not exist.
    if (target == -1 || os::process_status(target)) {
        supervision.attempts.note(call, EventKind::signal, std::to_string(target), false);
    }
    call.finish(ESRCH);
}

}  // namespace pyext::sandbox
