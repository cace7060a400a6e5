#include "exec/executor.hpp"

#include <algorithm>
#include <deque>

#include "exec/batch.hpp"
#include "exec/nested/child_tools.hpp"
#include "exec/nested/launcher.hpp"
#include "exec/process_runner.hpp"
#include "exec/schedule/distcc_slots.hpp"
#include "os/log.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/remote/credentials.hpp"
#include "toolchain/cmake_tree.hpp"

namespace pyext::exec {
namespace {

std::vector<Action> actions_of(const std::vector<Strings>& commands,
                               const std::shared_ptr<const Context>& context) {
    std::vector<Action> actions;
    actions.reserve(commands.size());
    for (const Strings& argv : commands) {
        actions.push_back({argv, context});
    }
    return actions;
}

/// A job holds its streams, its trace and the lock of its folder, and opens a few files at a time.
std::uint64_t jobs_within(std::uint64_t descriptors) {
    constexpr std::uint64_t for_the_script = 32;
    constexpr std::uint64_t for_each_job = 10;
    return std::max<std::uint64_t>(
        (descriptors - std::min(descriptors, for_the_script)) / for_each_job, 1);
}

std::optional<unsigned> jobs_in_makeflags(const std::string& makeflags) {
    std::optional<unsigned> jobs;
    for (const std::string& word : text::split(makeflags)) {
        const auto count = word.starts_with("-j") ? text::to_integer(word.substr(2)) : std::nullopt;
        if (count && *count >= 1) {
            jobs = static_cast<unsigned>(*count);
        }
    }
    return jobs;
}

}  // namespace

/// Lets `finish` stop a call that another thread is in.
class Executor::Call {
public:
    Call(Executor& executor, Cancel& cancel) : executor_(&executor) {
        const std::scoped_lock lock(executor_->lock_);
        entry_ = executor_->calls_.insert(&cancel);
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() {
        Progress::clear_status();
        const std::scoped_lock lock(executor_->lock_);
        executor_->calls_.erase(entry_);
        executor_->call_ended_.notify_all();
    }

private:
    Executor* executor_;
    std::multiset<Cancel*>::iterator entry_;
};

Executor::Executor(settings::Settings settings, std::shared_ptr<store::Store> cache,
                   std::unique_ptr<CommandRunner> runner)
    : settings_(std::move(settings)),
      options_(Options::of(settings_)),
      cache_(std::move(cache)),
      runner_(runner ? std::move(runner)
                     : std::make_unique<ProcessRunner>(
                           pool_, folder_, headers_, results_,
                           std::bind_front(&Executor::describe_build, this))) {}

std::unique_ptr<Executor> Executor::joining(const ipc::Record& outer) {
    settings::Settings settings(os::overlay(outer.settings, os::current_environment()));
    // Whether the tool that started this process took a token for it cannot be known.
    settings.jobs = std::max(outer.slots.count, 1U);
    auto executor =
        std::make_unique<Executor>(settings, store::open_cache(settings, store::Warnings::silent));
    const ipc::Launchers& launchers =
        executor->outer_.emplace(outer.launchers.value_or(ipc::Launchers{}));
    executor->options_.force = launchers.force;
    executor->folder_.adopt(outer.folder);
    executor->results_.shared().join(outer.folder);
    executor->progress_.forward_to(launchers.steps);
    executor->join(outer);
    if (outer.slots.count == 0) {
        executor->options_.launcher.clear();
    }
    return executor;
}

void Executor::join(ipc::Record attempt) {
    attempt_ = std::move(attempt);
    // Below a build's own job, waiting for a slot could mean waiting for that job.
    if (attempt_.launchers && !outer_) {
        attempt_.slots = {};
    }
    if (attempt_.slots.count != 0) {
        pool_.share(attempt_.slots.file, attempt_.slots.count);
    }
}

void Executor::configure(std::optional<unsigned> parallel, bool force) {
    const std::scoped_lock lock(lock_);
    parallel_ = parallel;
    force_ = force;
}

std::shared_ptr<const Context> Executor::prepare(Context context) {
    watch_for_interrupts();
    const std::scoped_lock lock(lock_);
    if (outer_) {
        context.package_folder = outer_->package_folder;
        context.build_folder = outer_->build_folder;
        context.environment_folders = outer_->environment_folders;
        context.passes_descriptors = true;
    }
    context.copy_folder = attempt_.copy_folder;
    context.input_journal = attempt_.wants_inputs ? attempt_.journal : ipc::Journal{};
    Options& options = context.options = options_;
    options.force |= force_;
    const bool is_first = !std::exchange(has_prepared_, true);
    if (is_first) {
        affordable_jobs_ = jobs_within(os::spare_descriptors());
        // A build that reuses everything makes no temporary folder, which would do this.
        os::remove_abandoned(context.temporary_directory());
    }
    if (cache_ && !outer_) {
        results_.shared().open(settings_, context);
    }
    if (is_first && !options.jobs) {
        if (auto server = Jobserver::join(context.variable("MAKEFLAGS"))) {
            pool_.join(std::move(*server));
            outer_jobs_ = jobs_in_makeflags(context.variable("MAKEFLAGS"));
        }
    }
    if (is_first && !outer_) {
        distcc_slots_ = distcc_slots(context);
    }
    const unsigned cores = os::usable_cores();
    if (distcc_slots_) {
        pool_.limit_local_jobs(cores);
    }
    unsigned size = distcc_slots_.value_or(cores);
    for (const auto& wish : {outer_jobs_, context.foreign_jobs, parallel_, options.jobs}) {
        size = wish.value_or(size);
    }
    pool_.resize(static_cast<unsigned>(std::min<std::uint64_t>(size, affordable_jobs_)),
                 options.memory);
    return std::make_shared<const Context>(std::move(context));
}

void Executor::fetch_ahead(const ParsedCommand& command, InputSnapshot& snapshot) {
    if (results_.shared().fetches_ahead() && command.is_compile() && !command.refusal &&
        !command.has_own_cache && !command.context().options.force) {
        if (const Key key(command, snapshot); !key.doubt) {
            results_.shared().expect(key.address);
        }
    }
}

std::optional<Failure> Executor::run(const std::vector<Strings>& commands,
                                     const std::shared_ptr<const Context>& context,
                                     Cancel& cancel) {
    const Call call(*this, cancel);
    std::vector<Action> actions = actions_of(commands, context);
    headers_.plan(actions);
    std::deque<Job> jobs;
    std::vector<const ParsedCommand*> parsed;
    for (Action& action : actions) {
        ParsedCommand command = parse(std::move(action));
        const Cost cost = log_.estimate(command);
        parsed.push_back(&jobs.emplace_back(std::move(command), cost, pool_).command);
    }
    early_start_.note(parsed);
    std::vector<Claim> claims = look_ahead_.claim(parsed);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        jobs[index].set_claim(std::move(claims[index]));
    }
    InputSnapshot snapshot = results_.snapshot(context);
    for (const Job& job : jobs) {
        fetch_ahead(job.command, snapshot);
    }
    const bool are_independent = std::ranges::all_of(
        jobs, [](const Job& job) { return job.command.invocation.is_independent; });
    return perform_all(builder_, jobs, are_independent ? pool_.size() : 1, snapshot, cancel);
}

void Executor::expect(const std::vector<std::vector<Strings>>& groups,
                      const std::shared_ptr<const Context>& context) {
    std::vector<std::vector<Action>> actions;
    for (const std::vector<Strings>& commands : groups) {
        headers_.plan(actions.emplace_back(actions_of(commands, context)));
    }
    if (results_.shared().fetches_ahead()) {
        InputSnapshot snapshot = results_.snapshot(context);
        for (const std::vector<Action>& group : actions) {
            for (const Action& action : group) {
                fetch_ahead(parse(action), snapshot);
            }
        }
    }
    look_ahead_.expect(actions);
}

void Executor::forget() {
    look_ahead_.forget();
    headers_.forget();
}

void Executor::start_early(const Strings& argv,
                           const std::function<std::shared_ptr<const Context>()>& prepared) {
    if (const std::vector<Strings> edited = early_start_.begin(argv, Context::current());
        !edited.empty()) {
        expect({edited}, prepared());
    }
}

os::Environment Executor::launcher_variables(const Context& context) {
    const ipc::Record record = describe_build(context);
    record.publish();
    return {{ipc::build_variable, record.folder}};
}

ipc::Record Executor::describe_build(const Context& context) {
    ipc::Record record = attempt_;
    record.folder = folder_.path(context);
    record.settings = settings_.variables();
    record.settings["PYEXT_CACHE_DIR"] = settings_.cache_directory().value_or("");
    // The processes below reach a shared cache through this one.
    std::erase_if(record.settings,
                  [](const auto& variable) { return store::is_credential(variable.first, ""); });
    results_.shared().serve(record.folder);
    if (record.slots.count == 0) {
        record.slots = {path::join(record.folder, "slots"), slots()};
    }
    record.launchers = {.steps = ipc::Record::for_folder(record.folder).journal,
                        .force = context.options.force,
                        .package_folder = context.package_folder,
                        .build_folder = context.build_folder,
                        .environment_folders = context.environment_folders};
    return record;
}

os::Environment Executor::cmake_variables(const Context& context, unsigned jobs) {
    return os::overlay(toolchain::cmake_variables(context.environment, jobs,
                                                  launcher_command(context.package_folder)),
                       launcher_variables(context));
}

void Executor::prepare_build_tool(os::Launch& launch, const Context& context) {
    const BuildTool tool = build_tool_in(launch.argv);
    if (tool == BuildTool::cmake) {
        launch.environment = os::overlay(context.environment, cmake_variables(context, slots()));
        toolchain::repair_cmake_trees(launch.argv, launch.directory, *launch.environment);
    } else if (tool == BuildTool::make_or_ninja) {
        // CMake may have written their files, with pyext's launcher in them.
        launch.environment = os::overlay(context.environment, launcher_variables(context));
    }
    give_job_count(launch, slots());
}

std::vector<Step> Executor::finish() {
    {
        std::unique_lock lock(lock_);
        std::ranges::for_each(calls_, &Cancel::request);
        call_ended_.wait(lock, [this] { return calls_.empty(); });
    }
    look_ahead_.stop();
    early_start_.save();
    if (const auto folder = folder_.path_if_made(); folder && !outer_) {
        for (Step& step : steps_in(ipc::Record::for_folder(*folder).journal)) {
            progress_.add_quietly(std::move(step));
        }
    }
    if (const std::string warning = results_.shared().close(); !warning.empty()) {
        log::warning(warning);
        attempt_.journal.add(ipc::Topic::warning, {warning});
    }
    std::vector<Step> steps = progress_.finish();
    account_for(steps);
    folder_.remove();
    return steps;
}

void Executor::account_for(const std::vector<Step>& steps) {
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::uint64_t shared_hits = 0;
    for (const Step& step : steps) {
        if (step.kind != "command") {
            ++(step.is_reused ? hits : misses);
            shared_hits += step.why.reason == Reason::shared_hit ? 1 : 0;
        }
        // Launchers leave this warning to the build, or there would be one for each compile.
        if (cache_ && step.not_kept.reason == Reason::cache_unwritable) {
            cache_->warn_of_failed_write("it is full, read-only or too small");
        }
    }
    if (cache_ && hits + misses != 0) {
        cache_->count(hits, misses, shared_hits);
    }
}

}  // namespace pyext::exec
