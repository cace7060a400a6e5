#include "exec/schedule/memory.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>

#include "os/files.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"

namespace pyext::exec {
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

/// How drivers report that a part of theirs was killed.
constexpr auto kill_reports = std::to_array<std::string_view>({
    "Killed signal terminated program",
    "internal compiler error: Killed",
    "terminated with signal 9",
    "unable to execute command: Killed",
});

/// The number after `label` in a table, or the file's only number if the label is empty.
std::optional<std::uint64_t> number_in(const std::string& file, std::string_view label = {}) {
    const Strings words = text::split(os::read_file_if_present(file).value_or(""));
    const std::size_t index =
        label.empty()
            ? 0
            : static_cast<std::size_t>(std::ranges::find(words, label) - words.begin()) + 1;
    const auto number = index < words.size() ? text::to_integer(words[index]) : std::nullopt;
    return number ? std::optional(static_cast<std::uint64_t>(*number)) : std::nullopt;
}

}  // namespace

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
    for (const std::string& folder : os::cgroup_folders("memory")) {
        bytes = std::min(bytes, cgroup_headroom(folder).value_or(bytes));
    }
    return bytes;
}

bool was_killed(const ProcessResult& ended) {
    constexpr int shell_signal_base = 128;
    return ended.status == -SIGKILL || ended.status == shell_signal_base + SIGKILL ||
           (ended.status != 0 && std::ranges::any_of(kill_reports, [&](std::string_view report) {
                return text::contains(ended.errors, report);
            }));
}

}  // namespace pyext::exec
