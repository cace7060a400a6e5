#include "exec/executor.hpp"

#include <pthread.h>

#include <algorithm>
#include <deque>

#include "exec/batch.hpp"
#include "exec/nested.hpp"
#include "os/parallel.hpp"
#include "os/temporary.hpp"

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
    Call(Call&&) = delete;
    Call& operator=(Call&&) = delete;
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

Executor& Executor::instance() {
    // The parent's threads and children are not a fork's, and its locks may be held for good.
    static Executor* executor = [] {
        ::pthread_atfork(nullptr, nullptr, [] {
            disown_children();
            executor = new Executor;
        });
        return new Executor;
    }();
    return *executor;
}

void Executor::configure(std::optional<unsigned> parallel, bool force) {
    const std::scoped_lock lock(lock_);
    parallel_ = parallel;
    force_ = force;
}

std::shared_ptr<const Context> Executor::prepare(Context context) {
    watch_for_interrupts();
    const std::scoped_lock lock(lock_);
    Options& options = context.options;
    options.force |= force_;
    const bool is_first = !std::exchange(has_prepared_, true);
    if (is_first) {
        // A build that reuses everything makes no temporary folder, which would do this.
        os::remove_abandoned(context.temporary_directory());
    }
    if (is_first && !options.jobs) {
        if (auto server = Jobserver::join(context.variable("MAKEFLAGS"))) {
            workshop_.pool.join(std::move(*server));
            outer_jobs_ = jobs_in_makeflags(context.variable("MAKEFLAGS"));
        }
    }
    unsigned size = os::usable_cores();
    for (const auto& wish : {outer_jobs_, options.fallback_jobs, parallel_, options.jobs}) {
        size = wish.value_or(size);
    }
    workshop_.pool.resize(size, options.memory);
    return std::make_shared<const Context>(std::move(context));
}

std::optional<Failure> Executor::run(const std::vector<Strings>& commands,
                                     const std::shared_ptr<const Context>& context,
                                     Cancel& cancel) {
    const Call call(*this, cancel);
    std::vector<Action> actions = actions_of(commands, context);
    workshop_.headers.plan(actions);
    std::deque<Job> jobs;
    std::vector<const ParsedCommand*> parsed;
    for (Action& action : actions) {
        ParsedCommand command = workshop_.headers.parse(std::move(action));
        parsed.push_back(&jobs.emplace_back(workshop_, look_ahead_, std::move(command)).command());
    }
    early_start_.note(parsed);
    std::vector<Claim> claims = look_ahead_.claim(parsed);
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        jobs[index].set_claim(std::move(claims[index]));
    }
    InputSnapshot snapshot = workshop_.results.snapshot(context);
    return perform_all(jobs, workshop_.pool.size(), snapshot, cancel);
}

void Executor::expect(const std::vector<std::vector<Strings>>& groups,
                      const std::shared_ptr<const Context>& context) {
    std::vector<std::vector<Action>> actions;
    for (const std::vector<Strings>& commands : groups) {
        workshop_.headers.plan(actions.emplace_back(actions_of(commands, context)));
    }
    look_ahead_.expect(actions);
}

void Executor::forget() {
    look_ahead_.forget();
    workshop_.headers.forget();
}

void Executor::finish(const Options& options) {
    {
        std::unique_lock lock(lock_);
        std::ranges::for_each(calls_, &Cancel::request);
        call_ended_.wait(lock, [this] { return calls_.empty(); });
    }
    look_ahead_.stop();
    early_start_.save();
    const auto folder = workshop_.folder.path_if_made();
    workshop_.report.finish(options,
                            folder ? std::optional(forwarded_steps_file(*folder)) : std::nullopt);
    workshop_.folder.remove();
}

}  // namespace pyext::exec
