#include "os/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "os/machine.hpp"
#include "os/threads.hpp"

namespace pyext::os {
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t)>& body) {
    // Counting the cores takes several reads, which small jobs are spared.
    parallel_for(count, grain, count / 2 >= grain ? usable_cores() : 1, body);
}

void parallel_for(std::size_t count, std::size_t grain, unsigned max_threads,
                  const std::function<void(std::size_t)>& body) {
    std::atomic<std::size_t> next = 0;
    std::mutex failure_lock;
    std::size_t failed_index = count;
    std::exception_ptr failure;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                body(index);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(failure_lock);
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
            }
        }
    };
    const std::size_t batches = count / std::max<std::size_t>(grain, 1);
    const std::size_t wanted = std::min<std::size_t>(batches, max_threads);
    std::vector<std::thread> threads;
    while (threads.size() + 1 < wanted) {
        try {
            threads.push_back(start_thread(work));
        } catch (const std::system_error&) {
            break;  // At the process limit, the threads that did start share the work.
        }
    }
    work();
    for (std::thread& thread : threads) {
        thread.join();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace pyext::os
