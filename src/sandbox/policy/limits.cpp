#include "sandbox/policy/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::sandbox {
namespace {

struct Unit {
    std::string_view spellings;
    std::uint64_t factor;
};

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;
constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30U;

constexpr auto size_units = std::to_array<Unit>({{"k|kb|kib", 1024},
                                                 {"|m|mb|mib", mebibyte},
                                                 {"g|gb|gib", gibibyte},
                                                 {"t|tb|tib", gibibyte * 1024}});
constexpr auto time_units = std::to_array<Unit>({{"|s", 1}, {"m|min", 60}, {"h", 3600}});

std::optional<std::uint64_t> parse_quantity(std::string_view text, std::span<const Unit> units,
                                            std::uint64_t largest) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const auto number =
        static_cast<std::uint64_t>(text::to_integer(text.substr(0, digits)).value_or(0));
    const std::string suffix = text::lower(text::strip(text.substr(digits)));
    for (const Unit& unit : units) {
        if (text::is_among(suffix, text::split(unit.spellings, "|")) && number > 0 &&
            number <= largest / unit.factor) {
            return number * unit.factor;
        }
    }
    return std::nullopt;
}

template <typename Value>
void read_limit(const settings::Settings& settings, Value& limit, std::string_view name,
                std::optional<Value> (*parse)(std::string_view), std::string_view wanted) {
    const auto given = settings.value(name);
    if (!given) {
        return;
    }
    const auto parsed = parse(*given);
    if (!parsed) {
        throw Error(ErrorKind::usage,
                    fmt::format("--{} must be {}, not {}", name, wanted, text::quoted(*given)));
    }
    limit = *parsed;
}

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
    Limits limits;
    read_limit(settings, limits.time, "max-time", parse_duration, "a time such as 90s, 30m or 2h");
    read_limit(settings, limits.memory, "max-memory", parse_size, "a size such as 512M or 8G");
    read_limit(settings, limits.output, "max-output", parse_size, "a size such as 512M or 8G");
    limits.processes = settings.count("max-processes").value_or(limits.processes);
    return limits;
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

std::optional<std::uint64_t> parse_size(std::string_view text) {
    return parse_quantity(text, size_units, std::uint64_t{1} << 60U);
}

std::optional<std::chrono::seconds> parse_duration(std::string_view text) {
    const auto seconds = parse_quantity(text, time_units, 1'000'000'000);
    return seconds ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt;
}

std::string display_size(std::uint64_t bytes) {
    if (bytes >= gibibyte) {
        return fmt::format("{:.4g} GiB", static_cast<double>(bytes) / gibibyte);
    }
    return fmt::format("{:.4g} MiB", static_cast<double>(bytes) / mebibyte);
}

}  // namespace pyext::sandbox
