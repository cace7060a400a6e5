#include "exec/batch.hpp"

#include <algorithm>
#include <exception>
#include <system_error>
#include <thread>

#include "os/threads.hpp"

namespace pyext::exec {
namespace {

class Batch {
public:
    Batch(Builder& builder, std::deque<Job>& jobs, InputSnapshot& snapshot, Cancel& cancel)
        : builder_(builder),
          jobs_(jobs),
          snapshot_(snapshot),
          cancel_(cancel),
          failures_(jobs.size()),
          waiting_(jobs.size()) {
        for (std::size_t index = 0; index < jobs.size(); ++index) {
            order_.emplace_back(-jobs[index].priority(), index);
        }
    }

    std::optional<Failure> perform(unsigned width) {
        if (width > 1) {
            std::ranges::sort(order_);
        }
        {
            std::vector<std::jthread> helpers;
            try {
                while (helpers.size() + 1 < std::min<std::size_t>(width, jobs_.size())) {
                    helpers.push_back(os::start_thread<std::jthread>([this] { work(); }));
                }
            } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer will do.
            }
            work();
            guard([&] { await_workers(helpers.size() + 1); });
        }
        if (exception_) {
            std::rethrow_exception(exception_);
        }
        const auto first = std::ranges::find_if(failures_, &std::optional<Failure>::has_value);
        return first == failures_.end() ? std::nullopt : *first;
    }

private:
    template <typename Body>
    void guard(Body body) {
        try {
            body();
        } catch (const std::exception&) {
            const std::scoped_lock lock(lock_);
            exception_ = exception_ ? exception_ : std::current_exception();
            cancel_.request();
        }
    }

    void work() {
        guard([this] {
            for (std::size_t turn = next_++; turn < order_.size() && !has_failed_; turn = next_++) {
                cancel_.check();
                const std::size_t index = order_[turn].second;
                failures_[index] = builder_.perform(jobs_[index], snapshot_, waiting_, cancel_);
                if (failures_[index]) {
                    has_failed_ = true;
                }
            }
        });
        const std::scoped_lock lock(lock_);
        ++finished_workers_;
        worker_finished_.notify_all();
    }

    /// Joining would keep the script's signal handlers from running.
    void await_workers(std::size_t count) {
        std::unique_lock lock(lock_);
        while (!worker_finished_.wait_for(lock, cancel_tick,
                                          [&] { return finished_workers_ == count; })) {
            lock.unlock();
            cancel_.check();
            lock.lock();
        }
    }

    Builder& builder_;
    std::deque<Job>& jobs_;
    InputSnapshot& snapshot_;
    Cancel& cancel_;
    std::vector<std::pair<double, std::size_t>> order_;
    std::vector<std::optional<Failure>> failures_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> waiting_;
    std::atomic<bool> has_failed_ = false;
    std::mutex lock_;
    std::condition_variable worker_finished_;
    std::size_t finished_workers_ = 0;
    std::exception_ptr exception_;
};

}  // namespace

std::optional<Failure> perform_all(Builder& builder, std::deque<Job>& jobs, unsigned width,
                                   InputSnapshot& snapshot, Cancel& cancel) {
    return Batch(builder, jobs, snapshot, cancel).perform(width);
}

}  // namespace pyext::exec
