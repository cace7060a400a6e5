// Calls that change a file's mode, owner, times or length. Landlock does not cover them, and as
// root a mount namespace leaves /dev/null and /proc open to them. The supervisor opens the file,
// checks where that very file lies, and makes the change through its own descriptor.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/supervisor/handlers.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

std::array<timespec, 2> requested_times(const Call& call, const WatchedCall& row) {
    const std::uint64_t address = call.argument(row.detail);
    std::array<timespec, 2> times{{{0, UTIME_NOW}, {0, UTIME_NOW}}};
    if (address == 0) {
        return times;
    }
    if (row.treatment == Treatment::set_times_in_seconds) {
        utimbuf seconds{};
        call.read_memory(address, &seconds, sizeof seconds);
        return {{{seconds.actime, 0}, {seconds.modtime, 0}}};
    }
    static_assert(sizeof(timeval) == sizeof(timespec));
    call.read_memory(address, times.data(), sizeof times);
    if (row.treatment == Treatment::set_times_in_microseconds) {
        for (timespec& time : times) {
            // Out of range stays out of range, for the kernel to refuse.
            time.tv_nsec = std::clamp<long>(time.tv_nsec, -1, 1'000'000) * 1000;
        }
    }
    return times;
}

/// Returns the call's errno value.
int change_attribute(const Supervision& supervision, const Call& call, const WatchedCall& row,
                     const std::string& file) {
    int result = 0;
    switch (row.treatment) {
        case Treatment::set_owner:
            // Every file here is the user's. tar and cp, run as root, fail if they are told so.
            break;
        case Treatment::set_mode:
            result = ::chmod(file.c_str(), call.argument(row.detail) & (ACCESSPERMS | S_ISVTX));
            break;
        case Treatment::truncate:
            if (call.argument(row.detail) > supervision.limits.output) {
                return EFBIG;
            }
            result = ::truncate(file.c_str(), static_cast<off_t>(call.argument(row.detail)));
            break;
        default:
            result = ::utimensat(AT_FDCWD, file.c_str(), requested_times(call, row).data(), 0);
    }
    return result == 0 ? 0 : errno;
}

}  // namespace

void handle_attributes(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    os::Descriptor file;
    try {
        file = call.find_file(row.file, std::string_view(row.name) != "lchown");
    } catch (const Error&) {
        supervision.attempts.note_path(call, EventKind::write, call.read_path(row.file));
        throw;
    }
    const std::string place = os::read_link(path_through(file)).value_or("");
    const bool allowed =
        supervision.is_private(place) || supervision.policy.permits(place, Access::write);
    if (path::is_absolute(place)) {
        supervision.attempts.note(call, EventKind::write, place, allowed);
    }
    call.finish(allowed ? change_attribute(supervision, call, row, path_through(file)) : EPERM);
}

}  // namespace pyext::sandbox
