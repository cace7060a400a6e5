#include "exec/driver/nvcc_driver.hpp"

#include <algorithm>

#include "exec/driver/device_stage.hpp"
#include "exec/schedule/task_graph.hpp"
#include "os/file_search.hpp"
#include "os/path.hpp"
#include "toolchain/nvcc/rules.hpp"
#include "toolchain/shell.hpp"

namespace pyext::exec {
namespace {

using toolchain::NvccPlan;
using toolchain::NvccStep;

std::string intermediates_map(const DriverJob& job) {
    return "-ffile-prefix-map=" + job.folder + "=" + std::string(intermediate_folder_alias);
}

/// With `--keep`, intermediate files are not named after the process, and so neither are symbols.
os::Launch nvcc_launch(const DriverJob& job, const Strings& more) {
    Strings argv = job.argv;
    extend(argv, {"--keep", "--keep-dir", job.folder});
    extend(argv, more);
    return job.launch(std::move(argv));
}

/// Whether the plan writes just the job's own files.
bool fits(const NvccPlan& plan, const DriverJob& job) {
    return plan.steps.back().value_of("-o") == job.output &&
           std::ranges::all_of(plan.steps, [&](const NvccStep& step) {
               const std::string& file = step.argv.front();
               return (step.kind != NvccStep::Kind::rules || file == job.rules) &&
                      (step.kind != NvccStep::Kind::remove || path::dirname(file) == job.folder);
           });
}

class NvccStages {
public:
    NvccStages(DriverJob& job, NvccPlan plan, Pool& pool, ResultCache& results)
        : job_(job), plan_(std::move(plan)), pool_(pool), results_(results), folders_(job.command) {
        for (NvccStep& step : plan_.steps) {
            adjust(step);
        }
        outcomes_.resize(plan_.steps.size());
    }

    /// Reports what nvcc would have: every stage's messages in order, up to the first failure.
    void run(ProcessResult& whole, ExtraSlots& extra, Cancel& cancel) {
        TaskGraph graph;
        std::ranges::transform(plan_.steps, std::back_inserter(graph), &NvccStep::after);
        run_tasks(graph, extra, cancel, [this](std::size_t index, Cancel& stop) {
            outcomes_[index] = perform(index, stop);
            return outcomes_[index].process.status == 0;
        });
        whole.errors = plan_.messages;
        for (std::size_t index = 0; index < outcomes_.size() && whole.status == 0; ++index) {
            const DeviceStage::Outcome& outcome = outcomes_[index];
            add_stage(whole, outcome.process);
            job_.doubt = job_.doubt ? job_.doubt : outcome.doubt;
            std::ranges::copy(outcome.dependencies, std::back_inserter(job_.dependencies));
            if (outcome.is_reused) {
                job_.reused_parts.push_back(plan_.steps[index].architecture);
            }
        }
        whole.errors = text::replace(whole.errors, job_.folder, intermediate_folder_alias);
    }

private:
    void adjust(NvccStep& step) {
        Strings& argv = step.argv;
        const bool is_program =
            step.kind != NvccStep::Kind::remove && step.kind != NvccStep::Kind::rules;
        programs_.push_back(is_program ? find_program(argv.front()) : "");
        if (const auto word = std::ranges::find(argv, "--orig_src_path_name");
            argv.end() - word >= 2) {
            *(word + 1) = folders_.map(*(word + 1));
        }
        if (step.kind == NvccStep::Kind::other && text::is_among("-c", argv)) {
            argv.push_back(intermediates_map(job_));
        }
    }

    /// nvcc puts folders of its own before those of `PATH`.
    std::string find_program(const std::string& name) {
        if (text::contains(name, "/")) {
            return name;
        }
        InputSnapshot now = job_.snapshot.renewed();
        const std::string given = job_.command.context().variable("PATH");
        const auto own = plan_.variables.find("PATH");
        const std::string folders = own == plan_.variables.end() ? given : own->second;
        job_.dependencies.push_back(now.inspect(DependencyKind::program, name));
        for (const std::string& folder : text::split(folders, ":")) {
            if (!text::is_among(folder, text::split(given, ":"))) {
                job_.dependencies.push_back(
                    now.inspect(DependencyKind::type, path::join(folder, name)));
            }
        }
        return os::find_program(name, folders).value_or(name);
    }

    /// A source without an external symbol gets its private names from the clock and the process
    /// number, unless there is a seed. CUDA has had the option since 12.9.
    [[nodiscard]] Strings seeded(std::size_t index) const {
        Strings argv = plan_.steps[index].argv;
        const Strings& inputs = plan_.steps[index].inputs;
        if (text::is_among("--gen_module_id_file", argv) && !inputs.empty() &&
            !text::is_among("--frandom-seed", argv) &&
            os::file_mentions(programs_[index], {"frandom-seed"})) {
            const std::string seed = "x" + folders_.digest_of_preprocessed(inputs.back());
            argv.insert(argv.begin() + 1, {"--frandom-seed", seed});
        }
        return argv;
    }

    void write_rules() const {
        Strings preprocessed;
        for (const NvccStep& step : plan_.steps) {
            if (step.kind == NvccStep::Kind::preprocess && os::is_file(step.value_of("-o"))) {
                preprocessed.push_back(step.value_of("-o"));
            }
        }
        os::write_file(job_.rules, toolchain::nvcc_dependency_rules(job_.argv, preprocessed));
    }

    [[nodiscard]] DeviceStage::Outcome perform(std::size_t index, Cancel& cancel) const {
        const NvccStep& step = plan_.steps[index];
        DeviceStage::Outcome outcome;
        if (step.kind == NvccStep::Kind::remove) {
            os::remove_tree(step.argv.front());
        } else if (step.kind == NvccStep::Kind::rules) {
            write_rules();
        } else if (step.kind != NvccStep::Kind::device) {
            outcome.process =
                job_.run(job_.launch(seeded(index), plan_.variables), job_.log, cancel);
        } else {
            outcome = DeviceStage(job_, plan_, step, programs_[index]).perform(results_, cancel);
            if (!outcome.is_reused) {
                pool_.note_measured(std::max(outcome.process.peak_memory, host_peak_.load()));
            }
        }
        if (step.kind == NvccStep::Kind::front_end) {
            host_peak_ = outcome.process.peak_memory;
        }
        return outcome;
    }

    DriverJob& job_;
    NvccPlan plan_;
    Pool& pool_;
    ResultCache& results_;
    MappedFolders folders_;
    Strings programs_;
    std::vector<DeviceStage::Outcome> outcomes_;
    mutable std::atomic<std::uint64_t> host_peak_ = 0;
};

}  // namespace

ProcessResult drive_nvcc(DriverJob& job, const TraceRequest& request, Pool& pool,
                         ResultCache& results, Cancel& cancel) {
    const ProcessResult listed = job.run(nvcc_launch(job, {"--dryrun"}), job.log, cancel);
    auto plan =
        listed.status == 0 ? toolchain::parse_dry_run(listed.errors, job.folder) : std::nullopt;
    InputSnapshot now = job.snapshot.renewed();
    if (!plan || !fits(*plan, job)) {
        job.dependencies.push_back(now.inspect(DependencyKind::place));
        const std::string map = intermediates_map(job);
        ProcessResult ended =
            job.run(nvcc_launch(job, toolchain::is_plain_word(map) ? Strings{"-Xcompiler", map}
                                                                   : Strings()),
                    job.log, cancel);
        pool.note_measured(job.command.is_compile() ? ended.peak_memory : 0);
        return ended;
    }
    if (job.command.is_compile()) {
        job.dependencies.push_back(now.inspect(DependencyKind::alias, job.command.source()));
    }
    ProcessResult whole{.output = listed.output, .start = listed.start};
    ExtraSlots extra(pool, request.memory, request.may_spread);
    NvccStages(job, std::move(*plan), pool, results).run(whole, extra, cancel);
    if (!job.reused_parts.empty() && !request.memory.is_provisional) {
        whole.peak_memory = std::max(whole.peak_memory, request.memory.bytes);
    }
    whole.seconds = os::monotonic_seconds() - whole.start;
    return whole;
}

}  // namespace pyext::exec
