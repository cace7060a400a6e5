#include "exec/driver/split_driver.hpp"

#include <algorithm>
#include <set>

#include "exec/schedule/extra_slots.hpp"
#include "exec/schedule/out_of_memory.hpp"
#include "os/file_search.hpp"
#include "os/path.hpp"
#include "toolchain/directives.hpp"
#include "toolchain/partition_checks.hpp"
#include "toolchain/partitions.hpp"
#include "toolchain/unique_symbols.hpp"

namespace pyext::exec {
namespace {

constexpr std::uint64_t split_partition_memory = 300'000'000;

std::string output_of(const Strings& compile) {
    return toolchain::analyse(compile).output.read(compile);
}

class SplitStages {
public:
    SplitStages(DriverJob& job, const TraceRequest& request, Pool& pool, Cancel& cancel)
        : job_(job), extra_(pool, split_partition_memory, request.may_spread), cancel_(cancel) {}

    ProcessResult run() && {
        const double start = os::monotonic_seconds();
        if (job_.command.is_link()) {
            link();
        } else if (!compile() && !lacked_memory(whole_)) {
            whole_ = {};
            stage(job_.launch(job_.argv));
        }
        whole_.start = start;
        whole_.seconds = os::monotonic_seconds() - start;
        return std::move(whole_);
    }

private:
    bool stage(os::Launch launch, const std::function<void()>& meanwhile = {}) {
        add_stage(whole_, job_.run(std::move(launch), job_.log, cancel_, meanwhile));
        return whole_.status == 0;
    }

    /// GCC runs the partitions through make. One idle slot at a time is offered to it as a token,
    /// and a token that lies unused goes back to the pool if another job wants it.
    bool run_partitions(Strings argv) {
        Jobserver server = Jobserver::serve(path::join(job_.folder, "jobserver"));
        os::Launch launch = job_.launch(std::move(argv), {{"MAKEFLAGS", " -j " + server.option()}});
        launch.inherited = server.descriptors();
        const bool has_succeeded = stage(std::move(launch), [&] {
            if (server.remove_slot()) {
                extra_.hold(std::max<std::size_t>(extra_.size(), 1) - 1);
            }
            if (extra_.hold(extra_.size() + 1)) {
                server.add_slots(1);
            }
        });
        extra_.hold(0);
        return has_succeeded;
    }

    /// Static symbols that cross partitions have become global, and would clash with another
    /// source's.
    bool localise_symbols() {
        const std::string search_path = job_.command.context().variable("PATH");
        job_.dependencies.push_back(
            job_.snapshot.renewed().inspect(DependencyKind::program, "objcopy"));
        return os::find_program("objcopy", search_path) &&
               stage(job_.launch({"objcopy", "-w", "-L", "*.lto_priv.*", job_.output}));
    }

    /// The parsed object does not tell.
    [[nodiscard]] bool has_read_register_variable() const {
        std::set<std::string_view> files;
        for (const FileLog::Entry& entry : job_.log.entries()) {
            if (entry.is_read_of_file()) {
                files.insert(entry.subject);
            }
        }
        return std::ranges::any_of(files, [&](std::string_view file) {
            return toolchain::reserves_register(
                os::read_regular_file(job_.snapshot.locate(std::string(file))));
        });
    }

    bool compile() {
        const toolchain::Invocation& invocation = job_.command.invocation;
        Strings argv = job_.argv;
        // Without a seed, sections get random names.
        argv.insert(argv.begin() + static_cast<std::ptrdiff_t>(invocation.program_words),
                    "-frandom-seed=" + path::basename(job_.output));
        extend(argv, toolchain::parsing_flags(job_.argv));
        if (!stage(job_.launch(argv)) || !toolchain::is_safe_to_partition(job_.output) ||
            has_read_register_variable()) {
            return false;
        }
        if (job_.command.split == Split::at_link) {
            return true;
        }
        const std::string parsed = path::join(job_.folder, path::basename(job_.output));
        os::rename(job_.output, parsed);
        return run_partitions(
                   toolchain::partitions_command(job_.argv, invocation, parsed, job_.output)) &&
               localise_symbols() && toolchain::is_safely_partitioned(job_.output);
    }

    bool mark_unique_variables(const std::string& object) {
        return text::is_among("-fno-gnu-unique", job_.command.split_compile) ||
               toolchain::make_symbols_unique(
                   job_.output, toolchain::unique_variables(job_.snapshot.locate(object)));
    }

    void link() {
        Strings argv = job_.argv;
        extend(argv, {"-flto=jobserver", "-g0"});
        Strings compile = job_.command.split_compile;
        const std::string object = output_of(compile);
        if (run_partitions(argv)
                ? toolchain::is_safely_partitioned(job_.output) && mark_unique_variables(object)
                : lacked_memory(whole_) || !text::contains(whole_.errors, "lto")) {
            return;
        }
        whole_ = {};
        const std::string plain = path::join(job_.folder, path::basename(object));
        toolchain::analyse(compile).output.write(compile, plain);
        argv = job_.argv;
        std::ranges::replace(argv, object, plain);
        if (stage(job_.launch(compile))) {
            stage(job_.launch(argv));
        } else {
            whole_.is_late_compile = true;
        }
    }

    DriverJob& job_;
    ExtraSlots extra_;
    Cancel& cancel_;
    ProcessResult whole_;
};

}  // namespace

bool is_worth_splitting(const ParsedCommand& command, const InputSnapshot& snapshot) {
    if (command.split == Split::none) {
        return false;
    }
    if (command.is_compile()) {
        return command.split == Split::at_link ||
               toolchain::is_long_source(snapshot.locate(command.source()));
    }
    const std::string object = snapshot.locate(output_of(command.split_compile));
    return os::is_file(object) && os::file_mentions(object, {".gnu.lto_.symtab"});
}

ProcessResult drive_split(DriverJob& job, const TraceRequest& request, Pool& pool, Cancel& cancel) {
    return SplitStages(job, request, pool, cancel).run();
}

}  // namespace pyext::exec
