#include "exec/trace/file_accesses.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "toolchain/flag_table.hpp"

namespace pyext::exec {
namespace {

using preload::Operation;
using toolchain::ProgramRole;

/// Tools read these to size their thread pools and to make up temporary names.
constexpr auto machine_state_paths =
    std::to_array<std::string_view>({"/proc/", "/sys/", "/dev/null", "/dev/tty", "/dev/urandom",
                                     "/dev/random", "/dev/stderr", "/dev/stdout"});

bool is_machine_state(std::string_view path) {
    return std::ranges::any_of(machine_state_paths,
                               [&](std::string_view start) { return path.starts_with(start); });
}

class LogReader {
public:
    explicit LogReader(FileAccesses& accesses) : accesses_(accesses) {}

    void read(const FileLog::Entry& entry) {
        Program& program = programs_[entry.program];
        switch (entry.operation) {
            case Operation::started:
                --unstarted_;
                set_role(program, toolchain::program_role(entry.subject));
                note_partition_runner(program, path::basename(entry.subject));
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
                written_.insert(entry.subject);
                if (program.role == ProgramRole::toolchain) {
                    accesses_.written_by_toolchain.insert(entry.subject);
                }
                break;
            case Operation::resolved:
                accesses_.real_paths[entry.subject] = entry.real_path;
                break;
            case Operation::variable:
                accesses_.variables.insert(entry.subject);
                break;
            case Operation::clock:
                accesses_.read_clock |= program.role == ProgramRole::toolchain;
                break;
            case Operation::network:
                accesses_.used_network |= program.role != ProgramRole::remote_launcher;
                break;
            case Operation::loaded:
                unmask(program, entry.subject);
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
            return use.second.operation == Operation::probed && written_.contains(use.first);
        });
    }

private:
    struct Program {
        ProgramRole role = ProgramRole::unknown;
        bool has_named_executable = false;
        bool runs_partitions = false;
    };

    void set_role(Program& program, ProgramRole role) {
        program.role = role;
        accesses_.has_wrapper |= role != ProgramRole::toolchain;
        accesses_.has_caching_launcher |= role == ProgramRole::caching_launcher;
        accesses_.has_remote_launcher |= role == ProgramRole::remote_launcher;
    }

    /// GCC runs the jobs of a link-time optimisation through make, which lists the temporary folder
    /// in search of implicit rules that it does not need.
    void note_partition_runner(Program& program, std::string_view name) {
        has_link_time_optimiser_ |= name == "lto-wrapper";
        program.runs_partitions = has_link_time_optimiser_ && (name == "make" || name == "gmake");
    }

    /// A launcher may pose as a compiler, through a link with the compiler's name.
    void unmask(Program& program, std::string_view file) {
        if (std::exchange(program.has_named_executable, true) || !path::is_absolute(file)) {
            return;
        }
        const ProgramRole role = toolchain::program_role(path::real(file));
        if (role == ProgramRole::caching_launcher || role == ProgramRole::remote_launcher) {
            set_role(program, role);
        }
    }

    void add_use(const FileLog::Entry& entry, const Program& program) {
        if (written_.contains(entry.subject) || is_machine_state(entry.subject)) {
            return;
        }
        FileAccesses::Use& use = accesses_.uses[entry.subject];
        use.was_found |= entry.answer == preload::Answer::found;
        use.was_missing |= entry.answer == preload::Answer::missing;
        // Python lists the folder of a wrapper script only to look for modules in it.
        const bool is_mere_probe =
            entry.operation == Operation::probed ||
            (entry.operation == Operation::listed &&
             (program.role == ProgramRole::python || program.runs_partitions)) ||
            (entry.operation == Operation::read && entry.status.type == os::FileType::directory &&
             program.role == ProgramRole::toolchain);
        if (is_mere_probe) {
            return;
        }
        use.has_varied |= use.operation != Operation::probed && use.status != entry.status;
        use.was_fresh |= entry.is_fresh;
        use.status = entry.status;
        use.operation = std::min(use.operation, entry.operation);
    }

    FileAccesses& accesses_;
    std::map<std::uint32_t, Program> programs_;
    std::set<std::string_view> written_;
    bool has_link_time_optimiser_ = false;
    int unstarted_ = 1;  ///< The command itself.
};

}  // namespace

FileAccesses::FileAccesses(const FileLog& log) {
    LogReader reader(*this);
    for (const FileLog::Entry& entry : log.entries()) {
        reader.read(entry);
    }
    reader.finish();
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
