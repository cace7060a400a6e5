#include "os/process_table.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "os/descriptor.hpp"
#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

/// The numbers on the line "NAME: ...", or a single 0. The kernel escapes line breaks in the one
/// value that a process chooses.
std::vector<long long> proc_field(std::string_view content, std::string_view name) {
    const auto rest = text::partition(content, fmt::format("\n{}:", name)).after;
    std::vector<long long> numbers;
    for (const std::string& word : text::split(text::partition(rest, "\n").before)) {
        if (const auto number = text::to_integer(word)) {
            numbers.push_back(*number);
        }
    }
    numbers.resize(std::max<std::size_t>(numbers.size(), 1));
    return numbers;
}

std::uint64_t sum_of_kilobytes(std::string_view content, std::initializer_list<const char*> names) {
    std::uint64_t bytes = 0;
    for (const char* const name : names) {
        bytes += static_cast<std::uint64_t>(proc_field(content, name).front()) * 1024;
    }
    return bytes;
}

std::uint64_t memory_in_status(std::string_view content) {
    return sum_of_kilobytes(content, {"RssAnon", "RssShmem", "VmSwap", "VmPTE"});
}

}  // namespace

std::optional<ProcessStatus> process_status(pid_t task) {
    const std::string content = read_regular_file(fmt::format("/proc/{}/status", task));
    ProcessStatus status{
        .pid = static_cast<pid_t>(proc_field(content, "Tgid").front()),
        .own_pid = static_cast<pid_t>(proc_field(content, "NStgid").back()),
        .own_thread = static_cast<pid_t>(proc_field(content, "NSpid").back()),
        .parent = static_cast<pid_t>(proc_field(content, "PPid").front()),
        .group = static_cast<pid_t>(proc_field(content, "NSpgid").front()),
        .threads = static_cast<std::uint64_t>(proc_field(content, "Threads").front()),
        .memory = memory_in_status(content),
    };
    if (status.memory == 0 && status.threads > 1) {
        // Once the first thread has ended, only the others show the process's memory.
        for (const std::string& thread : list_names(fmt::format("/proc/{}/task", task))) {
            const std::string other = read_regular_file(fmt::format("/proc/{}/status", thread));
            status.memory = std::max(status.memory, memory_in_status(other));
        }
    }
    return status.pid == 0 ? std::nullopt : std::optional(status);
}

std::uint64_t proportional_memory(const ProcessStatus& process) {
    const std::string content =
        read_regular_file(fmt::format("/proc/{}/smaps_rollup", process.pid));
    return content.empty() ? process.memory
                           : sum_of_kilobytes(content, {"Pss_Anon", "Pss_Shmem", "SwapPss"});
}

std::uint64_t unlisted_file_space(pid_t pid) {
    const std::string folder = fmt::format("/proc/{}/fd/", pid);
    std::set<std::pair<dev_t, ino_t>> counted;
    std::uint64_t bytes = 0;
    for (const std::string& number : list_names(folder)) {
        struct stat found{};
        if (::stat((folder + number).c_str(), &found) == 0 && found.st_nlink == 0 &&
            counted.emplace(found.st_dev, found.st_ino).second) {
            bytes += static_cast<std::uint64_t>(found.st_blocks) * S_BLKSIZE;
        }
    }
    return bytes;
}

bool descends_from(pid_t task, pid_t ancestor) {
    for (auto process = process_status(task); process; process = process_status(process->parent)) {
        if (process->parent == ancestor) {
            return true;
        }
    }
    return false;
}

std::unordered_set<pid_t> running_processes() {
    std::unordered_set<pid_t> pids;
    for (const std::string& name : list_names("/proc")) {
        if (const auto pid = text::to_integer(name)) {
            pids.insert(static_cast<pid_t>(*pid));
        }
    }
    return pids;
}

std::vector<ProcessStatus> Descendants::list() {
    // A stranger's number can pass to a descendant between two listings.
    constexpr unsigned listings_remembered = 64;
    if (++listings_ % listings_remembered == 0) {
        strangers_.clear();
    }
    std::unordered_set<pid_t> strangers{0, ancestor_};
    std::multimap<pid_t, ProcessStatus> by_parent;
    for (const pid_t pid : running_processes()) {
        if (pid == ancestor_ || strangers_.contains(pid)) {
            strangers.insert(pid);
        } else if (const auto process = process_status(pid)) {
            by_parent.emplace(process->parent, *process);
        }
    }
    const auto take_family = [&](std::vector<pid_t> parents) {
        std::vector<ProcessStatus> family;
        while (!parents.empty()) {
            const auto [first, last] = by_parent.equal_range(parents.back());
            parents.pop_back();
            for (auto child = first; child != last; ++child) {
                family.push_back(child->second);
                parents.push_back(child->second.pid);
            }
            by_parent.erase(first, last);
        }
        return family;
    };
    std::vector<ProcessStatus> descendants = take_family({ancestor_});
    // One whose parent ended during the listing is in neither family, and is looked at next time.
    for (const ProcessStatus& process : take_family({strangers.begin(), strangers.end()})) {
        strangers.insert(process.pid);
    }
    strangers_ = std::move(strangers);
    return descendants;
}

}  // namespace pyext::os
