#include "sandbox/policy/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::sandbox {
namespace {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;
constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30U;

template <typename Resource>
void lower_limit(Resource resource, rlim_t most) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit = {.rlim_cur = std::min(limit.rlim_cur, most),
             .rlim_max = std::min(limit.rlim_max, most)};
    if (::setrlimit(resource, &limit) != 0) {
        throw Error::system("cannot set", "a resource limit");
    }
}

std::uint64_t tasks_on_machine() {
    const std::string load = os::read_file_if_present("/proc/loadavg").value_or("");
    const auto total = text::partition(text::partition(load, "/").after, " ").before;
    return static_cast<std::uint64_t>(text::to_integer(total).value_or(0));
}

}  // namespace

std::uint64_t default_memory_limit() {
    return static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)) / 10 * 9;
}

Limits limits_from_settings(const settings::Settings& settings) {
    const Limits usual;
    return {.time = settings.max_time.value_or(usual.time),
            .memory = settings.max_memory.value_or(usual.memory),
            .processes = settings.max_processes.value_or(usual.processes),
            .output = settings.max_output.value_or(usual.output)};
}

void apply_resource_limits(const Limits& limits) {
    // These count more than the watchdog does: memory that is only reserved, and the user's tasks
    // outside the sandbox. The margins let it speak first, with a message that names the flag.
    constexpr std::uint64_t spare_tasks = 4096;
    lower_limit(RLIMIT_NPROC, tasks_on_machine() + limits.processes + spare_tasks);
#ifndef __SANITIZE_ADDRESS__  // Its shadow memory reserves terabytes.
    lower_limit(RLIMIT_DATA, limits.memory + gibibyte);
#endif
    lower_limit(RLIMIT_FSIZE, limits.output);
    // The kernel hands a core dump to a helper outside the sandbox, unless the limit is exactly 1.
    lower_limit(RLIMIT_CORE, 1);
    rlimit core{};
    ::getrlimit(RLIMIT_CORE, &core);
    core.rlim_cur = core.rlim_max;
    ::setrlimit(RLIMIT_CORE, &core);
}

std::string display_size(std::uint64_t bytes) {
    if (bytes >= gibibyte) {
        return fmt::format("{:.4g} GiB", static_cast<double>(bytes) / gibibyte);
    }
    return fmt::format("{:.4g} MiB", static_cast<double>(bytes) / mebibyte);
}

}  // namespace pyext::sandbox
