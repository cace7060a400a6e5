#include "exec/command/action.hpp"

#include "os/files.hpp"
#include "os/path.hpp"
#include "settings/settings.hpp"

namespace pyext::exec {
namespace {

constexpr std::uint64_t bytes_per_megabyte = 1'000'000;

/// These variables belong to other tools, so a value that is no job count is theirs to reject.
std::optional<unsigned> foreign_job_count() {
    for (const char* name : {"MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"}) {
        const auto count = text::to_integer(os::get_variable(name).value_or(""));
        if (count && *count >= 1 && *count <= 1'000'000) {
            return static_cast<unsigned>(*count);
        }
    }
    return std::nullopt;
}

}  // namespace

Options Options::from_settings() {
    Options options{
        .jobs = settings::count("jobs"),
        .fallback_jobs = foreign_job_count(),
        .explain = settings::enabled("explain"),
        .portable_paths = settings::enabled("portable-paths"),
        .precompiled_headers = !settings::enabled("no-pch"),
        .launcher = text::split(settings::value("launcher").value_or("")),
        .trace_file = settings::value("trace").value_or(""),
        .compile_commands_file = settings::value("compile-commands").value_or(""),
    };
    if (!settings::enabled("no-cache")) {
        options.cache_directory = settings::cache_directory().value_or("");
    }
    if (const auto megabytes = settings::count("cache-size")) {
        options.cache_size = *megabytes * bytes_per_megabyte;
    }
    if (const auto megabytes = settings::count("job-memory")) {
        options.memory = *megabytes * bytes_per_megabyte;
    }
    return options;
}

Context Context::current() {
    const std::string directory = path::current_directory();
    return {.directory = directory,
            .environment = os::current_environment(),
            .options = Options::from_settings(),
            .build_folder = directory};
}

std::string Context::variable(std::string_view name) const {
    const auto found = environment.find(name);
    return found == environment.end() ? std::string() : found->second;
}

std::string Context::resolve(std::string_view path) const { return path::join(directory, path); }

std::string Context::logical_directory() const {
    const std::string named = variable("PWD");
    const bool leads_here = named != directory && path::is_absolute(named) &&
                            path::real(named) == directory && os::is_directory(named);
    return leads_here ? named : directory;
}

std::string Context::temporary_directory() const {
    const std::string named = variable("TMPDIR");
    return !named.empty() && os::is_directory(resolve(named)) ? resolve(named) : "/tmp";
}

}  // namespace pyext::exec
