#include "commands/cython/translation_batch.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/threads.hpp"
#include "store/digest.hpp"

namespace pyext::commands {
namespace {

/// Cython's peak on a module of a few thousand lines.
constexpr std::uint64_t translation_memory = 200'000'000;

Strings usual_outputs(const std::string& source) {
    return {path::without_extension(source) + ".c", path::without_extension(source) + ".cpp"};
}

}  // namespace

TranslationBatch::TranslationBatch(const std::vector<TranslationTask>& tasks, unsigned limit,
                                   std::shared_ptr<const exec::Context> context,
                                   exec::Executor& executor, const TranslationHooks& hooks)
    : context_(std::move(context)),
      executor_(&executor),
      folder_(context_->temporary_directory()),
      server_({hooks.fork, hooks.prepare, [&](std::size_t number, const os::Descriptor& channel) {
                   TranslationRecord record(context_, folder_of(number), channel);
                   hooks.work(number, record);
               }}) {
    std::vector<std::uint64_t> weights;
    for (const auto& [source, is_certain] : tasks) {
        const Task& task = tasks_.emplace_back(Task{
            tasks_.size(), path::normalize(context_->resolve(source)), is_certain, !is_certain});
        weights.push_back(is_certain ? 1 + os::status(task.source).size : 0);
        has_guesses_ = has_guesses_ || !is_certain;
        for (const std::string& output : usual_outputs(task.source)) {
            executor_->locate_source(output, "");
        }
    }
    std::ranges::stable_sort(tasks_, std::greater(),
                             [&](const Task& task) { return weights[task.number]; });
    std::size_t threads = std::min<std::size_t>(tasks_.size(), executor_->pool().size());
    if (limit != 0 && !context_->options.jobs) {
        threads = std::min<std::size_t>(threads, limit);
    }
    const std::scoped_lock lock(lock_);
    for (; threads > 0; --threads) {
        add_worker(true);
    }
}

TranslationBatch::~TranslationBatch() {
    cancel_.request();
    executor_->pool().wake();
    std::ranges::for_each(threads_, &std::thread::join);
    for (const Task& task : tasks_) {
        if (!task.has_ended) {
            hand_to_compilers(task, std::nullopt);
        }
    }
}

std::string TranslationBatch::folder_of(std::size_t number) const {
    return path::join(folder_.path(), std::to_string(number));
}

TranslationBatch::Task* TranslationBatch::next_task() {
    Task* next = nullptr;
    for (Task& task : tasks_) {
        if (!task.has_started && (next == nullptr || (task.is_certain && !next->is_certain))) {
            next = &task;
        }
    }
    return next;
}

void TranslationBatch::add_worker(bool takes_guesses) {
    try {
        threads_.push_back(os::start_thread([this, takes_guesses] {
            try {
                work(takes_guesses);
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): cancelled while waiting.
            }
        }));
    } catch (const std::system_error&) {
        cancel_.request();
    }
}

void TranslationBatch::work(bool takes_guesses) {
    using Urgency = exec::Pool::Urgency;
    // Kept from one certain task to the next, so that no guess slips in between.
    std::optional<exec::Pool::Slot> slot;
    bool is_slot_real = false;
    std::unique_lock lock(lock_);
    while (Task* const task = cancel_.is_requested() ? nullptr : next_task()) {
        if (!task->is_certain && !takes_guesses) {
            return;
        }
        if (!slot || (is_slot_real && !task->is_certain)) {
            is_slot_real = task->is_certain;
            slot.emplace(executor_->pool(), is_slot_real ? Urgency::real : Urgency::guess);
            lock.unlock();
            slot->take(translation_memory, cancel_);
            lock.lock();
            continue;
        }
        if (task->is_certain) {
            slot->promote();
        }
        task->has_started = true;
        task->slot = &*slot;
        lock.unlock();
        const std::optional<exec::Result> result = run(*task);
        hand_to_compilers(*task, result);
        lock.lock();
        task->slot = nullptr;
        task->has_ended = true;
        task->has_result = result.has_value();
        changed_.notify_all();
        is_slot_real = task->is_certain;
        if (!is_slot_real) {
            slot.reset();
        }
    }
}

/// One message; empty when the worker has ended or is no longer wanted.
std::string TranslationBatch::listen(const Task& task, const os::Descriptor& channel) {
    pollfd waited{.fd = channel.get(), .events = POLLIN, .revents = 0};
    while (::poll(&waited, 1, static_cast<int>(exec::cancel_tick.count())) <= 0) {
        if (const std::scoped_lock lock(lock_); task.is_unwanted || cancel_.is_requested()) {
            return {};
        }
    }
    std::array<char, store::digest_length> buffer{};
    return {buffer.data(), channel.read_some(buffer)};
}

std::optional<exec::Result> TranslationBatch::run(Task& task) try {
    exec::ResultCache& results = executor_->results();
    const double start = os::monotonic_seconds();
    const std::string folder = folder_of(task.number);
    os::make_directories(folder);
    const os::Descriptor channel = server_.start(task.number);
    const std::string key = listen(task, channel);
    {
        const std::scoped_lock lock(lock_);
        task.key = key;
        changed_.notify_all();
    }
    exec::InputSnapshot snapshot = results.snapshot(context_);
    exec::Lookup found = store::is_digest(key) ? results.find(key, snapshot) : exec::Lookup{};
    if (store::is_digest(key) && !found.result) {
        static_cast<void>(listen(task, channel));
    }
    server_.dismiss(task.number);
    if (found.result) {
        return std::move(found.result);
    }
    auto result = TranslationRecord::collect(folder, snapshot.prefixes());
    if (result) {
        // Noted first, because the result can be delivered as soon as it is kept.
        results.note_work_ahead(key, {.start = start,
                                      .cost = {os::monotonic_seconds() - start},
                                      .why = std::move(found.why),
                                      .was_guess = task.is_guess});
        results.keep(key, *result, exec::ResultCache::Reach::both, snapshot);
    }
    return result;
} catch (const Error&) {
    server_.dismiss(task.number);
    return std::nullopt;
}

void TranslationBatch::hand_to_compilers(const Task& task,
                                         const std::optional<exec::Result>& result) {
    const auto names = result ? output_names(*result, exec::PrefixMap(*context_)) : std::nullopt;
    for (const std::string& output : usual_outputs(task.source)) {
        if (!names || output != names->front()) {
            executor_->locate_source(output, output);
        }
    }
    if (result && names) {
        executor_->locate_source(names->front(), result->outputs[1].file);
    }
}

bool TranslationBatch::await(const Translation& wanted, exec::Cancel& cancel) {
    std::unique_lock lock(lock_);
    const auto task = std::ranges::find(tasks_, wanted.source(), &Task::source);
    if (task == tasks_.end()) {
        return false;
    }
    if (!std::exchange(task->is_certain, true)) {
        if (task->slot != nullptr) {
            task->slot->promote();
        } else if (!task->has_started) {
            add_worker(false);
        }
    }
    while (!task->has_ended && !cancel_.is_requested()) {
        if (!task->key.empty() && task->key != wanted.key()) {
            task->is_unwanted = true;
            return false;
        }
        changed_.wait_for(lock, exec::cancel_tick);
        lock.unlock();
        cancel.check();
        lock.lock();
    }
    // A guess may have failed only because it came before a file that the script writes.
    return !task->has_result && !task->is_guess && task->key == wanted.key();
}

}  // namespace pyext::commands
