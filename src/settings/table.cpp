#include "settings/table.hpp"

#include <algorithm>
#include <array>

namespace pyext::settings {
namespace {

constexpr bool flag_only = false;

// clang-format off
constexpr auto setting_rows = std::to_array<Setting>({
    {"python", &Settings::python, Kind::text, "PATH|X.Y", "Build for this Python: an interpreter, an environment or a version", flag_only},
    {"host", &Settings::host, Kind::choice, "embedded|imported", "Force one way of hosting Python", flag_only},
    {"jobs", &Settings::jobs, Kind::count, "N", "Run up to N jobs at once (default: the usable cores)", true, 'j'},
    {"no-cache", &Settings::no_cache, Kind::flag, "", "Neither read nor write the cache"},
    {"cache-dir", &Settings::cache_dir, Kind::path, "DIR", "Keep the cache in DIR", flag_only},
    {"cache-size", &Settings::cache_size, Kind::count, "MB", "Keep the cache below this size (default: 5000)", flag_only},
    {"remote-cache", &Settings::remote_cache, Kind::url, "URL", "Share results through an HTTP or S3 server, or a folder", flag_only},
    {"remote-cache-write", &Settings::remote_cache_write, Kind::flag, "", "Also upload results to the shared cache", flag_only},
    {"remote-cache-signing-key", &Settings::remote_cache_signing_key, Kind::path, "FILE", "Sign uploads with this Ed25519 key", flag_only},
    {"remote-cache-public-key", &Settings::remote_cache_public_key, Kind::path, "FILE", "Use only shared results that these keys signed", flag_only},
    {"job-memory", &Settings::job_memory, Kind::count, "MB", "Let jobs use this much memory in all (default: what is free)"},
    {"explain", &Settings::explain, Kind::flag, "", "Say why each thing was built or reused"},
    {"trace", &Settings::trace, Kind::path, "FILE", "Write a timeline that Perfetto opens"},
    {"compile-commands", &Settings::compile_commands, Kind::path, "FILE", "Write a compilation database for clangd"},
    {"portable-paths", &Settings::portable_paths, Kind::flag, "", "Keep folder names out of compiled code"},
    {"isolated", &Settings::isolated, Kind::flag, "", "For build and audit: install the build requirements in an environment of their own", flag_only},
    {"repair", &Settings::repair, Kind::flag, "", "Repair an old project's build, also in a checkout"},
    {"no-repair", &Settings::no_repair, Kind::flag, "", "Never repair a build, not even an sdist's"},
    {"no-pch", &Settings::no_pch, Kind::flag, "", "Never make precompiled headers"},
    {"fast", &Settings::fast, Kind::flag, "", "Leave out Python's -g, and spread long compiles over the cores"},
    {"rebuild", &Settings::rebuild, Kind::flag, "", "In an editable install, rebuild extensions on import"},
    {"launcher", &Settings::launcher, Kind::text, "COMMAND", "Run compiles through COMMAND, such as distcc"},
    {"compression-level", &Settings::compression_level, Kind::level, "N", "Compress archives from 0 (stored) to 12 (default: 5, and 4 for modules)"},
    {"sandbox", &Settings::sandbox, Kind::choice, "namespaces|landlock", "Confine the build", flag_only},
    {"project-root", &Settings::project_root, Kind::path, "DIR", "Give the sandbox a copy of this whole tree", flag_only},
    {"allow-read", &Settings::allow_read, Kind::paths, "PATH", "Let the sandbox read PATH", flag_only},
    {"allow-write", &Settings::allow_write, Kind::paths, "PATH", "Let the sandbox write PATH", flag_only},
    {"allow-env", &Settings::allow_env, Kind::names, "NAME", "Pass the variable NAME into the sandbox", flag_only},
    {"allow-network", &Settings::allow_network, Kind::flag, "", "Let the sandbox use the network", flag_only},
    {"max-time", &Settings::max_time, Kind::duration, "TIME", "Stop a sandboxed build after TIME (default: 6h)", flag_only},
    {"max-memory", &Settings::max_memory, Kind::size, "SIZE", "Bound the sandbox's memory (default: 90% of all)", flag_only},
    {"max-processes", &Settings::max_processes, Kind::count, "N", "Bound the sandbox's processes (default: 4096)", flag_only},
    {"max-output", &Settings::max_output, Kind::size, "SIZE", "Bound what the sandbox writes (default: 32G)", flag_only},
});
// clang-format on

}  // namespace

std::span<const Setting> table() { return setting_rows; }

const Setting* find(std::string_view name) {
    const auto* const row = std::ranges::find(setting_rows, name, &Setting::name);
    return row == setting_rows.end() ? nullptr : row;
}

std::string Setting::variable() const {
    return "PYEXT_" + text::upper(text::replace(name, "-", "_"));
}

}  // namespace pyext::settings
