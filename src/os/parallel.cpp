#include "os/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::os {
namespace {

unsigned count_usable_cores() {
    cpu_set_t allowed;
    unsigned cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? static_cast<unsigned>(CPU_COUNT(&allowed))
                         : std::thread::hardware_concurrency();
    for (const std::string& folder : cgroup_folders("cpu")) {
        cores = std::min(cores, cgroup_core_quota(folder).value_or(cores));
    }
    return std::max(cores, 1U);
}

}  // namespace

unsigned usable_cores() {
    static const unsigned cores = count_usable_cores();
    return cores;
}

Strings cgroup_folders(std::string_view controller) {
    Strings folders;
    const std::string memberships = read_file_if_present("/proc/self/cgroup").value_or("");
    for (const std::string& line : text::splitlines(memberships)) {
        const auto [controllers, group, found] =
            text::partition(text::partition(line, ":").after, ":");
        if (!controllers.empty() && !text::is_among(controller, text::split(controllers, ","))) {
            continue;
        }
        const std::string root = path::normalize(path::join("/sys/fs/cgroup", controllers));
        // A container sees its own group as the root, whatever path it is told.
        for (std::string folder = path::normalize(root + std::string(group));
             path::is_within(folder, root); folder = path::dirname(folder)) {
            folders.push_back(folder);
        }
    }
    return folders;
}

std::optional<unsigned> cgroup_core_quota(const std::string& folder) {
    const auto read = [&](const char* name) {
        return read_file_if_present(path::join(folder, name)).value_or("");
    };
    Strings words = text::split(read("cpu.max"));
    if (words.empty()) {
        words = text::split(read("cpu.cfs_quota_us") + " " + read("cpu.cfs_period_us"));
    }
    if (words.size() != 2) {
        return std::nullopt;
    }
    const long long quota = text::to_integer(words[0]).value_or(0);
    const long long period = text::to_integer(words[1]).value_or(0);
    if (quota <= 0 || period <= 0) {
        return std::nullopt;
    }
    return static_cast<unsigned>((quota + period - 1) / period);
}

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
            threads.emplace_back(work);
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
