#include "exec/trace/file_accesses.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "toolchain/flag_table.hpp"

namespace pyext::exec {
namespace {

using preload::Operation;
using toolchain::ProgramKind;

/// Tools read these to size their thread pools and to make up temporary names.
bool is_machine_state(std::string_view path) {
    return text::starts_with_any(path, "/proc/ /sys/") ||
           (path.starts_with("/dev/") &&
            text::starts_with_any(
                path, "/dev/null /dev/tty /dev/urandom /dev/random /dev/stderr /dev/stdout"));
}

class LogReader {
public:
    LogReader(FileAccesses& accesses, const FileAccesses::KindOf& kind_of, int launches)
        : accesses_(accesses), kind_of_(kind_of), unstarted_(launches) {}

    void read(const FileLog::Entry& entry) {
        Program& program = programs_[entry.program];
        switch (entry.operation) {
            case Operation::started:
                --unstarted_;
                break;
            case Operation::launched:
                ++unstarted_;
                if (!entry.subject.empty()) {
                    accesses_.searched_programs.insert(entry.subject);
                }
                break;
            case Operation::launch_failed:
                --unstarted_;
                break;
            case Operation::written:
                accesses_.written.insert(entry.subject);
                if (program.role == Role::toolchain) {
                    accesses_.written_by_toolchain.insert(entry.subject);
                }
                break;
            case Operation::resolved:
                accesses_.real_paths[entry.subject] = entry.real_path;
                break;
            case Operation::variable:
                if (program.role != Role::remote_launcher) {
                    accesses_.variables.insert(entry.subject);
                }
                break;
            case Operation::clock:
                accesses_.read_clock |= program.role == Role::toolchain && !program.is_device_tool;
                break;
            case Operation::network:
                accesses_.used_network |= program.role != Role::remote_launcher;
                break;
            case Operation::loaded:
                if (program.role == Role::unnamed) {
                    const ProgramKind kind = kind_of_(std::string(entry.subject));
                    program = {role_of(entry.subject, kind), kind == ProgramKind::device_tool};
                }
                [[fallthrough]];
            case Operation::read:
            case Operation::listed:
            case Operation::probed:
                add_use(entry, program);
                break;
            default:
                accesses_.is_complete = false;
        }
    }

    void finish() {
        accesses_.is_complete &= unstarted_ == 0;
        // Looking for a file and then making it is no dependence. Reading and then changing it is.
        std::erase_if(accesses_.uses, [this](const auto& use) {
            return use.second.operation == Operation::probed &&
                   accesses_.written.contains(use.first);
        });
    }

private:
    enum class Role : std::uint8_t {
        unnamed,
        unknown,
        toolchain,
        partition_runner,
        remote_launcher
    };
    struct Program {
        Role role = Role::unnamed;  ///< The first file that it loads is its executable.
        /// It reads the clock for the date and time macros, which are gone from its input.
        bool is_device_tool = false;
    };

    Role role_of(std::string_view executable, ProgramKind kind) {
        accesses_.executables.insert(executable);
        has_nvcc_ |= kind == ProgramKind::nvcc;
        has_link_time_optimiser_ |= kind == ProgramKind::link_time_optimiser;
        if (kind != ProgramKind::unknown) {
            return Role::toolchain;
        }
        if (has_nvcc_ && executable == "/bin/sh") {
            return Role::partition_runner;
        }
        // GCC runs the jobs of a link-time optimisation through a Makefile of its own.
        if (has_link_time_optimiser_ &&
            text::is_among(path::basename(executable), {"make", "gmake", "sh", "touch", "mv"})) {
            return Role::partition_runner;
        }
        if (toolchain::program_role(path::real(executable)) ==
            toolchain::ProgramRole::remote_launcher) {
            return Role::remote_launcher;
        }
        if (accesses_.unknown_program.empty()) {
            accesses_.unknown_program = executable;
        }
        return Role::unknown;
    }

    void add_use(const FileLog::Entry& entry, const Program& program) {
        // distcc's hosts, locks and state say where a compile runs, not what it gives.
        if (accesses_.written.contains(entry.subject) || is_machine_state(entry.subject) ||
            (program.role == Role::remote_launcher && entry.operation != Operation::loaded)) {
            return;
        }
        // From version 4.4, make's jobserver is a named pipe.
        if (program.role == Role::partition_runner && text::contains(entry.subject, "/GMfifo")) {
            return;
        }
        FileAccesses::Use& use = accesses_.uses[entry.subject];
        use.was_found |= entry.answer == preload::Answer::found;
        use.was_missing |= entry.answer == preload::Answer::missing;
        // make lists the temporary folder in search of implicit rules that it does not need.
        const bool is_mere_probe =
            entry.operation == Operation::probed ||
            (entry.operation == Operation::listed && program.role == Role::partition_runner) ||
            (entry.operation == Operation::read && entry.status.type == os::FileType::directory &&
             program.role == Role::toolchain);
        if (is_mere_probe) {
            return;
        }
        use.has_varied |= use.operation != Operation::probed && use.status != entry.status;
        use.was_fresh |= entry.is_fresh;
        use.status = entry.status;
        use.operation = std::min(use.operation, entry.operation);
    }

    FileAccesses& accesses_;
    const FileAccesses::KindOf& kind_of_;
    std::map<std::uint32_t, Program> programs_;
    bool has_link_time_optimiser_ = false;
    bool has_nvcc_ = false;
    int unstarted_;
};

}  // namespace

FileAccesses::FileAccesses(const FileLog& log, const KindOf& kind_of) {
    LogReader reader(*this, kind_of, std::max(log.launches(), 1));
    for (const FileLog::Entry& entry : log.entries()) {
        reader.read(entry);
    }
    reader.finish();
}

void FileAccesses::forget(const Strings& prefixes) {
    const auto is_forgotten = [&](std::string_view path) {
        return std::ranges::any_of(
            prefixes, [&](const std::string& prefix) { return path.starts_with(prefix); });
    };
    std::erase_if(uses, [&](const auto& use) { return is_forgotten(use.first); });
    std::erase_if(written, is_forgotten);
    std::erase_if(written_by_toolchain, is_forgotten);
}

Why FileAccesses::first_outdated(InputSnapshot& snapshot) const {
    for (const auto& [name, use] : uses) {
        const std::string path(name);
        const os::FileStatus now = snapshot.status(path);
        const bool is_missing = now.type == os::FileType::missing;
        const bool is_opened = use.operation != Operation::probed;
        // Using a stored file changes its times, never its bytes.
        const bool is_same = now == use.status || snapshot.redirects().contains(path);
        if (is_missing ? use.was_found : use.was_missing || (is_opened && !is_same)) {
            return {Reason::changed_while_running, path};
        }
    }
    return {};
}

}  // namespace pyext::exec
