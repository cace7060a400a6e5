#include "exec/command/action.hpp"

#include <unistd.h>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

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

Options Options::of(const settings::Settings& settings) {
    const auto megabytes = settings.job_memory;
    return {
        .jobs = settings.jobs,
        .memory = megabytes ? std::optional(*megabytes * bytes_per_megabyte) : std::nullopt,
        .explain = settings.explain,
        .portable_paths = settings.portable_paths,
        .precompiled_headers = !settings.no_pch,
        .fast = settings.fast,
        .launcher = text::split(settings.launcher.value_or("")),
        .trace_file = settings.trace.value_or(""),
        .compile_commands_file = settings.compile_commands.value_or(""),
    };
}

Context Context::current() {
    const std::string directory = path::current_directory();
    return {.directory = directory,
            .environment = os::current_environment(),
            .foreign_jobs = foreign_job_count(),
            .build_folder = directory,
            .temporary_folder = path::absolute(os::system_temporary_directory()),
            .has_colours = log::has_colours(STDERR_FILENO)};
}

std::string Context::variable(std::string_view name) const {
    return os::value_in(environment, name);
}

std::string Context::resolve(std::string_view path) const { return path::join(directory, path); }

std::string Context::logical_directory() const {
    const std::string named = variable("PWD");
    const bool leads_here = named != directory && path::is_absolute(named) &&
                            path::real(named) == directory && os::is_directory(named);
    return leads_here ? named : directory;
}

std::string Context::temporary_directory() const {
    return path::is_absolute(temporary_folder) && os::is_directory(temporary_folder)
               ? temporary_folder
               : "/tmp";
}

}  // namespace pyext::exec
