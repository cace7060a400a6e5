#include "os/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <limits>
#include <thread>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::os {
namespace {

struct MemoryFiles {
    const char* limit;
    const char* usage;
    const char* reclaimable;  ///< A row of memory.stat: cached file pages count as used.
};
constexpr auto cgroup_memory_files = std::to_array<MemoryFiles>({
    {"memory.max", "memory.current", "inactive_file"},
    {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"},
});

/// The number after `label` in a table, or the file's only number if the label is empty.
std::optional<std::uint64_t> number_in(const std::string& file, std::string_view label = {}) {
    const Strings words = text::split(read_file_if_present(file).value_or(""));
    const std::size_t index =
        label.empty()
            ? 0
            : static_cast<std::size_t>(std::ranges::find(words, label) - words.begin()) + 1;
    const auto number = index < words.size() ? text::to_integer(words[index]) : std::nullopt;
    return number ? std::optional(static_cast<std::uint64_t>(*number)) : std::nullopt;
}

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

std::optional<std::uint64_t> cgroup_headroom(const std::string& folder) {
    for (const MemoryFiles& files : cgroup_memory_files) {
        if (const auto limit = number_in(path::join(folder, files.limit))) {
            const std::uint64_t room =
                *limit +
                number_in(path::join(folder, "memory.stat"), files.reclaimable).value_or(0);
            return room - std::min(room, number_in(path::join(folder, files.usage)).value_or(0));
        }
    }
    return std::nullopt;
}

std::uint64_t available_memory() {
    const auto kilobytes = number_in("/proc/meminfo", "MemAvailable:");
    std::uint64_t bytes = kilobytes ? *kilobytes * 1024 : std::numeric_limits<std::int64_t>::max();
    for (const std::string& folder : cgroup_folders("memory")) {
        bytes = std::min(bytes, cgroup_headroom(folder).value_or(bytes));
    }
    return bytes;
}

std::uint64_t spare_descriptors() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, open_descriptors().size());
}

std::string processor_identity() { return processor_identity(read_regular_file("/proc/cpuinfo")); }

std::string processor_identity(std::string_view cpuinfo) {
    std::string identity;
    for (const std::string& line : text::splitlines(text::partition(cpuinfo, "\n\n").before)) {
        const std::string field = text::lower(text::strip(text::partition(line, ":").before));
        if (!text::is_among(field, {"cpu mhz", "bogomips", "clock"})) {
            identity += line + "\n";
        }
    }
    return identity;
}

}  // namespace pyext::os
