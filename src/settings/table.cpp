#include "settings/table.hpp"

#include <algorithm>
#include <array>

namespace pyext::settings {
namespace {

constexpr bool flag_only = false;

// clang-format off
constexpr auto setting_rows = std::to_array<Setting>({
    {"python", &Settings::python, Kind::text, "PATH|X.Y", "Build for this Python: an interpreter, an environment or a version", flag_only},
    {"isolated", &Settings::isolated, Kind::flag, "", "With build or audit: install the build requirements in a separate environment", flag_only},
    {"installer", &Settings::installer, Kind::text, "pip|uv", "Take the package indexes from this tool (default: the one that has settings)", flag_only},
    {"fast", &Settings::fast, Kind::flag, "", "Leave out debug information, and spread long compiles over the cores"},
    {"rebuild", &Settings::rebuild, Kind::flag, "", "In an editable install, rebuild extensions on import"},
    {"portable-paths", &Settings::portable_paths, Kind::flag, "", "Keep folder names out of compiled code"},
    {"no-pch", &Settings::no_pch, Kind::flag, "", "Never make precompiled headers"},
    {"compression-level", &Settings::compression_level, Kind::level, "N", "Compress archives from 0 (stored) to 12 (default: 5, and 4 for modules)"},

    {"repair", &Settings::repair, Kind::flag, "", "Repair a failing build in a checkout too (default: only in an sdist)"},
    {"no-repair", &Settings::no_repair, Kind::flag, "", "Never repair a build, not even an sdist's"},

    {"jobs", &Settings::jobs, Kind::count, "N", "Run up to N jobs at once (default: the usable cores)", true, 'j'},
    {"job-memory", &Settings::job_memory, Kind::count, "MB", "Limit the memory of all jobs together (default: what is free)"},
    {"launcher", &Settings::launcher, Kind::text, "COMMAND", "Run compiles through COMMAND, such as distcc"},

    {"no-cache", &Settings::no_cache, Kind::flag, "", "Neither read nor write the cache"},
    {"cache-dir", &Settings::cache_dir, Kind::path, "DIR", "Keep the cache in DIR", flag_only},
    {"cache-size", &Settings::cache_size, Kind::count, "MB", "Limit the whole cache to this size (default: 5000)", flag_only},

    {"remote-cache", &Settings::remote_cache, Kind::url, "URL", "Share results through an HTTP or S3 server, or a folder", flag_only},
    {"remote-cache-write", &Settings::remote_cache_write, Kind::flag, "", "Also upload results to the shared cache", flag_only},
    {"remote-cache-signing-key", &Settings::remote_cache_signing_key, Kind::path, "FILE", "Sign uploads with this Ed25519 key", flag_only},
    {"remote-cache-public-key", &Settings::remote_cache_public_key, Kind::path, "FILE", "Use only shared results that these keys signed", flag_only},

    {"sandbox", &Settings::sandbox, Kind::choice, "namespaces|landlock", "Keep the build away from the network and your other files", flag_only},
    {"project-root", &Settings::project_root, Kind::path, "DIR", "Give the sandbox a copy of this whole tree", flag_only},
    {"allow-read", &Settings::allow_read, Kind::paths, "PATH", "Let the sandbox read PATH", flag_only},
    {"allow-write", &Settings::allow_write, Kind::paths, "PATH", "Let the sandbox write PATH", flag_only},
    {"allow-env", &Settings::allow_env, Kind::names, "NAME", "Pass the variable NAME into the sandbox", flag_only},
    {"allow-network", &Settings::allow_network, Kind::flag, "", "Let the sandbox use the network", flag_only},
    {"max-time", &Settings::max_time, Kind::duration, "TIME", "Stop a sandboxed build after TIME (default: 6h)", flag_only},
    {"max-memory", &Settings::max_memory, Kind::size, "SIZE", "Limit the sandbox's memory (default: 90% of all)", flag_only},
    {"max-processes", &Settings::max_processes, Kind::count, "N", "Limit the sandbox's processes (default: 4096)", flag_only},
    {"max-output", &Settings::max_output, Kind::size, "SIZE", "Limit how much the sandbox writes (default: 32G)", flag_only},

    {"explain", &Settings::explain, Kind::flag, "", "Say why each file was compiled, linked or reused"},
    {"trace", &Settings::trace, Kind::path, "FILE", "Write a timeline that Perfetto opens"},
    {"compile-commands", &Settings::compile_commands, Kind::path, "FILE", "Write a compilation database for clangd"},
    {"host", &Settings::host, Kind::choice, "embedded|imported", "Run Python inside pyext (embedded), or pyext inside Python (imported)", flag_only},
});
// clang-format on

/// Help shows the rows in groups: the first row of each, and its title.
constexpr auto group_titles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"python", "Building"},
    {"repair", "Repairing old projects"},
    {"jobs", "Parallel jobs"},
    {"no-cache", "The cache"},
    {"remote-cache", "A cache shared between machines"},
    {"sandbox", "The sandbox"},
    {"explain", "Finding out what happened"},
});
static_assert(group_titles.front().first == setting_rows.front().name);

}  // namespace

std::span<const Setting> table() { return setting_rows; }

const Setting* find(std::string_view name) {
    const auto* const row = std::ranges::find(setting_rows, name, &Setting::name);
    return row == setting_rows.end() ? nullptr : row;
}

std::string_view group_starting_at(std::string_view name) {
    const auto* const group =
        std::ranges::find_if(group_titles, [&](const auto& each) { return each.first == name; });
    return group == group_titles.end() ? "" : group->second;
}

std::string Setting::variable() const {
    return "PYEXT_" + text::upper(text::replace(name, "-", "_"));
}

}  // namespace pyext::settings
