#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "commands/cython/translation_record.hpp"
#include "exec/command/fork_server.hpp"
#include "exec/executor.hpp"

namespace pyext::commands {

struct TranslationTask {
    std::string source{};
    bool is_certain = false;  ///< Otherwise it is a guess, and gets only idle slots.
};

/// How the host forks and translates; see `exec::ForkServer`.
struct TranslationHooks {
    std::function<pid_t()> fork;
    std::function<void()> prepare;
    std::function<void(std::size_t task, TranslationRecord& record)> work;
};

/// Translates sources on the job pool, each in a fork of this process as it is now. ResultCache go
/// to the store only; nothing shows in the tree until a `Translation` is delivered. Thread-safe.
class TranslationBatch {
public:
    /// Certain tasks run first, largest first, and guesses in their order. `limit` is the script's
    /// wish for the most at once, or 0.
    TranslationBatch(const std::vector<TranslationTask>& tasks, unsigned limit,
                     std::shared_ptr<const exec::Context> context, exec::Executor& executor,
                     const TranslationHooks& hooks);
    TranslationBatch(const TranslationBatch&) = delete;
    TranslationBatch& operator=(const TranslationBatch&) = delete;
    /// Cancels what is left.
    ~TranslationBatch();

    /// Waits for the task that has the source of `wanted`, as long as it may have its key too.
    /// True if it failed in a way that another worker would repeat.
    [[nodiscard]] bool await(const Translation& wanted, exec::Cancel& cancel);
    [[nodiscard]] bool has_guesses() const { return has_guesses_; }

private:
    struct Task {
        std::size_t number = 0;
        std::string source{};
        bool is_certain = false;
        bool is_guess = false;  ///< As it was given; a guess becomes certain when it is asked for.
        bool has_started = false;
        bool has_ended = false;
        bool has_result = false;
        bool is_unwanted = false;
        std::string key{};
        exec::Pool::Slot* slot = nullptr;
    };

    [[nodiscard]] std::string folder_of(std::size_t number) const;
    [[nodiscard]] Task* next_task();
    void add_worker(bool takes_guesses);
    void work(bool takes_guesses);
    [[nodiscard]] std::optional<exec::Result> run(Task& task);
    [[nodiscard]] std::string listen(const Task& task, const os::Descriptor& channel);
    void hand_to_compilers(const Task& task, const std::optional<exec::Result>& result);

    std::shared_ptr<const exec::Context> context_;
    exec::Executor* executor_;
    os::TemporaryDirectory folder_;
    exec::ForkServer server_;
    exec::Cancel cancel_;
    bool has_guesses_ = false;
    std::mutex lock_;
    std::condition_variable changed_;
    std::vector<Task> tasks_;
    std::vector<std::thread> threads_;
};

}  // namespace pyext::commands
