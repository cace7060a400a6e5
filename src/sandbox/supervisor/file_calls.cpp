// Calls that open, make or remove files. The kernel judges them. Landlock cannot give a build a
// /dev/shm or a /proc of its own, so there the supervisor stands in for both.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process_table.hpp"
#include "sandbox/supervisor/handlers.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

constexpr std::string_view readable_proc_entries =
    " auxv cgroup cmdline comm environ fd io limits maps mountinfo mounts smaps stat statm status "
    "task ";

/// Such a file would run with the user's rights, for anyone who found it in a shared folder.
void refuse_set_id(int mode) {
    if ((mode & (S_ISUID | S_ISGID)) != 0) {
        throw Error::system("cannot create", "a set-id file", EPERM);
    }
}

/// The private file that stands for `path`, if that is /dev/shm/NAME. The build cannot reach the
/// folder, so it holds nothing but the regular files made here.
std::optional<std::string> shared_memory_file(const Supervision& supervision,
                                              const std::string& path) {
    const auto [folder, name, found] = text::rpartition(path, "/");
    if (supervision.backend != Backend::landlock || folder != "/dev/shm" || name.empty() ||
        name.starts_with('.') || supervision.policy.access_to(folder)) {
        return std::nullopt;
    }
    return path::join(supervision.workspace.shared_memory(), name);
}

std::optional<std::string> own_proc_file(const Call& call, const std::string& path) {
    if (!path.starts_with("/proc/") && path != "/dev/fd") {
        return std::nullopt;
    }
    const pid_t pid = os::process_status(call.task()).value_or(os::ProcessStatus()).pid;
    const std::string numbered = "/proc/" + std::to_string(pid) + "/";
    const std::string entry = path.starts_with(numbered) ? path.substr(numbered.size())
                                                         : own_proc_entry(path).value_or("");
    const std::string name(text::strip(entry, "/"));
    if (text::contains(name, " ") || !text::contains(readable_proc_entries, " " + name + " ")) {
        return std::nullopt;
    }
    return numbered + name;
}

/// Opens a substitute for the caller, if `path` has one.
bool open_substitute(const Supervision& supervision, const Call& call, const std::string& path,
                     int flags) {
    constexpr int shared_memory_flags = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC;
    std::optional<std::string> substitute = shared_memory_file(supervision, path);
    int own_flags = O_RDONLY;
    if (substitute) {
        own_flags = flags & shared_memory_flags;
    } else if (path == "/tmp" && (flags & O_TMPFILE) == O_TMPFILE) {
        // tmpfile(3) ignores TMPDIR.
        substitute = supervision.workspace.system_temporary();
        own_flags = O_TMPFILE | O_RDWR;
    } else if ((flags & O_ACCMODE) == O_RDONLY) {
        substitute = own_proc_file(call, path);
    }
    if (!substitute) {
        return false;
    }
    supervision.attempts.note(call, own_flags == O_RDONLY ? EventKind::read : EventKind::write,
                              path, true);
    call.finish_with(os::Descriptor::open(*substitute, own_flags, S_IRUSR | S_IWUSR),
                     (flags & O_CLOEXEC) != 0);
    return true;
}

}  // namespace

void handle_open(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    const bool is_creat = row.treatment == Treatment::create;
    const int flags = is_creat ? O_WRONLY | O_CREAT | O_TRUNC : call.int_argument(row.detail);
    if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
        refuse_set_id(call.int_argument(is_creat ? row.detail : row.detail + 1));
    }
    std::string path = call.read_path(row.file);
    if (supervision.backend == Backend::landlock &&
        open_substitute(supervision, call, path, flags)) {
        return;
    }
    const bool is_writable = (flags & O_ACCMODE) == O_WRONLY || (flags & O_ACCMODE) == O_RDWR;
    const bool changes = is_writable || (flags & (O_CREAT | O_TRUNC)) != 0;
    supervision.attempts.note_path(call, changes ? EventKind::write : EventKind::read,
                                   std::move(path));
    // Before Linux 6.2, Landlock lets a file that may only be read be emptied in this way.
    if ((flags & O_TRUNC) != 0 && !is_writable) {
        call.finish(EACCES);
    } else {
        call.proceed();
    }
}

void handle_change(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    if (row.treatment == Treatment::make_node) {
        refuse_set_id(call.int_argument(row.detail));
    }
    const std::string path = call.read_path(row.file);
    const bool is_link = row.treatment == Treatment::link;
    std::string source;
    if (row.source.path != no_argument) {
        source = call.read_path(row.source);
        if (is_link) {
            supervision.attempts.note_path(call, EventKind::read, source);
        } else {
            supervision.attempts.note_entry(call, source);
        }
    }
    // `mkdir -p` tries every folder on the way, and means to change none that exists.
    if (row.treatment != Treatment::make_folder || !os::is_directory(path)) {
        supervision.attempts.note_entry(call, path);
    }

    const auto shared = shared_memory_file(supervision, path);
    const auto shared_source = shared_memory_file(supervision, source);
    if (shared && row.treatment == Treatment::unlink) {
        call.finish(::unlink(shared->c_str()) == 0 ? 0 : errno);
    } else if (shared && shared_source && is_link) {
        call.finish(::link(shared_source->c_str(), shared->c_str()) == 0 ? 0 : errno);
    } else {
        call.proceed();
    }
}

void handle_execute(const Supervision& supervision, const Call& call, const WatchedCall& row) {
    AccessLog& attempts = supervision.attempts;
    attempts.note_path(
        call, EventKind::execute, call.read_path(row.file),
        attempts.is_observed() ? call.read_strings(call.argument(row.detail)) : Strings());
    call.proceed();
}

}  // namespace pyext::sandbox
