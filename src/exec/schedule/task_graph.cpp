#include "exec/schedule/task_graph.hpp"

#include <algorithm>
#include <exception>
#include <system_error>

#include "os/error.hpp"
#include "os/threads.hpp"

namespace pyext::exec {
namespace {

class TaskRunner {
public:
    using Perform = std::function<bool(std::size_t, Cancel&)>;

    TaskRunner(const TaskGraph& graph, const Perform& perform)
        : graph_(graph), perform_(perform), states_(graph.size()), heights_(graph.size()) {
        for (std::size_t task = graph.size(); task-- > 0;) {
            for (const std::size_t earlier : graph[task]) {
                heights_[earlier] = std::max(heights_[earlier], heights_[task] + 1);
            }
        }
    }
    TaskRunner(const TaskRunner&) = delete;
    TaskRunner& operator=(const TaskRunner&) = delete;
    ~TaskRunner() { stop_.request(); }

    void run(ExtraSlots& extra, Cancel& cancel) {
        std::unique_lock lock(lock_);
        while (true) {
            for (auto task = next(); task && extra.hold(running_); task = next()) {
                start(*task);
            }
            extra.hold(std::max<std::size_t>(running_, 1) - 1);
            if (exception_) {
                std::rethrow_exception(exception_);
            }
            if (running_ == 0) {
                return;
            }
            ended_.wait_for(lock, cancel_tick);
            lock.unlock();
            cancel.check();
            lock.lock();
        }
    }

private:
    enum class State : std::uint8_t { waiting, running, done };

    [[nodiscard]] std::optional<std::size_t> next() const {
        const auto is_done = [this](std::size_t task) { return states_[task] == State::done; };
        std::optional<std::size_t> best;
        for (std::size_t task = 0; task < graph_.size() && !has_failed_; ++task) {
            if (states_[task] == State::waiting && std::ranges::all_of(graph_[task], is_done) &&
                (!best || heights_[task] > heights_[*best])) {
                best = task;
            }
        }
        return best;
    }

    void start(std::size_t task) try {
        threads_.push_back(os::start_thread<std::jthread>([this, task] { work(task); }));
        states_[task] = State::running;
        ++running_;
    } catch (const std::system_error& error) {
        throw Error::system("cannot start a thread for", "a compile", error.code().value());
    }

    void work(std::size_t task) {
        bool has_succeeded = false;
        std::exception_ptr thrown;
        try {
            has_succeeded = perform_(task, stop_);
        } catch (const std::exception&) {
            thrown = std::current_exception();
        }
        const std::scoped_lock lock(lock_);
        exception_ = exception_ ? exception_ : thrown;
        has_failed_ |= !has_succeeded;
        states_[task] = State::done;
        --running_;
        ended_.notify_all();
    }

    const TaskGraph& graph_;
    const Perform& perform_;
    std::vector<State> states_;
    std::vector<std::size_t> heights_;
    std::size_t running_ = 0;
    bool has_failed_ = false;
    std::exception_ptr exception_;
    Cancel stop_;
    std::mutex lock_;
    std::condition_variable ended_;
    std::vector<std::jthread> threads_;  ///< Last, so that they are joined first.
};

}  // namespace

void run_tasks(const TaskGraph& graph, ExtraSlots& extra, Cancel& cancel,
               const std::function<bool(std::size_t, Cancel&)>& perform) {
    TaskRunner(graph, perform).run(extra, cancel);
}

}  // namespace pyext::exec
