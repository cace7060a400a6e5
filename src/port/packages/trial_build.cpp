#include "port/packages/trial_build.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "archive/archive_reader.hpp"
#include "archive/unpack.hpp"
#include "driver/build.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "sources/fetch.hpp"
#include "sources/project_source.hpp"

namespace pyext::port {
namespace {

/// For each attempt, unless the user has given a limit.
constexpr std::chrono::minutes trial_time{10};
/// Roughly the bytes of C that Cython writes for each of its own.
constexpr std::uint64_t cython_growth = 30;

/// The files by which a build's fork answers.
constexpr const char* repairs_file = "repairs";
constexpr const char* cause_file = "cause";
constexpr const char* passing_file = "passing";
constexpr const char* fatal_file = "fatal";

std::string one_line(const std::string& words) {
    constexpr std::size_t longest = 300;
    const std::string line = text::join(text::split(words), " ");
    return line.size() > longest ? line.substr(0, longest) + "..." : line;
}

std::string last_line_of(const std::string& log) {
    const Strings lines = text::splitlines(text::strip(os::read_regular_file(log)));
    return lines.empty() ? "" : lines.back();
}

/// The driver's first line may only say that it has given up, or that the wheel was refused.
std::string cause_in(const Strings& closing) {
    const std::string& first = closing.front();
    const bool is_heading =
        first.starts_with("no repair helps") || first.starts_with("what was built does not work");
    return closing.at(closing.size() > 1 && is_heading ? 1 : 0);
}

/// A project in a subdirectory may read what is beside it, so the sandbox gets the whole tree.
void place_source(driver::BuildRequest& request, const TrialSource& source,
                  const std::string& scratch) {
    std::string top = source.is_clone ? sources::checkout_around(source.path) : "";
    if (!source.subdirectory.empty()) {
        const std::string work = path::join(scratch, "unpacked");
        os::make_directories(work);
        top = path::real(archive::unpack_sdist(source.path, work));
        request.source = path::join(top, source.subdirectory);
    }
    if (!os::is_file(request.source)) {
        sources::require_project(request.source, path::basename(request.source), ErrorKind::file);
    }
    request.settings.project_root = top.empty() ? std::nullopt : std::optional(top);
    if (!request.settings.no_repair && (source.is_clone || !top.empty())) {
        request.settings.repair = true;
    }
}

}  // namespace

void run_trial_build(const Context& context, const TrialSource& source, const std::string& folder) {
    const os::TemporaryDirectory scratch;
    const std::string log = path::join(scratch.path(), "log");
    const auto output = os::Descriptor::open(log, O_WRONLY | O_CREAT | O_APPEND);
    ::dup2(output.get(), STDOUT_FILENO);
    ::dup2(output.get(), STDERR_FILENO);
    const auto answer = [&](const char* name, const std::string& words) {
        os::write_file(path::join(folder, name), words);
    };
    driver::BuildRequest request{.source = source.path,
                                 .goal = {.kind = ipc::Goal::Kind::archives,
                                          .words = {"wheel"},
                                          .output = folder,
                                          .checks_requirements = true},
                                 .python = context.python,
                                 .settings = context.settings};
    request.settings.max_time = context.settings.max_time.value_or(trial_time);
    try {
        place_source(request, source, scratch.path());
        const driver::BuildResult result = driver::build(std::move(request));
        std::set<std::string> repairs;
        for (const repair::Applied& repair : result.repairs) {
            repairs.insert(repair::name_of(repair.id));
        }
        const std::string cause =
            result.closing.empty() ? last_line_of(log) : cause_in(result.closing);
        // Of a build that was stopped, by a limit or a signal, the driver says nothing.
        answer(result.ending.status == 0 ? repairs_file
               : result.closing.empty()  ? passing_file
                                         : cause_file,
               result.ending.status == 0 ? text::join({repairs.begin(), repairs.end()}, " ")
                                         : one_line(cause));
    } catch (const Error& error) {
        const bool is_fatal =
            error.kind() == ErrorKind::usage || error.message().starts_with("cannot look for");
        answer(is_fatal ? fatal_file : passing_file,
               is_fatal ? error.what() : one_line(error.what()));
    }
}

TrialBuild TrialBuild::in(const std::string& folder) {
    const auto read = [&](const char* name) {
        return os::read_file_if_present(path::join(folder, name));
    };
    if (const auto fatal = read(fatal_file)) {
        throw Error(ErrorKind::exec, *fatal);
    }
    if (const auto repairs = read(repairs_file)) {
        for (const std::string& name : os::list_names(folder)) {
            if (name.ends_with(".whl")) {
                return {.wheel = path::join(folder, name), .repairs = text::split(*repairs)};
            }
        }
    }
    if (const auto cause = read(cause_file)) {
        return {.cause = *cause};
    }
    return {.cause = read(passing_file).value_or("its build has ended early"), .may_pass = true};
}

std::uint64_t compiled_size(const std::string& sdist) try {
    std::map<std::string, std::uint64_t> sizes;  // By stem, as Cython's output may be there too.
    archive::ArchiveReader reader(sdist);
    while (const auto member = reader.next()) {
        const std::string suffix = text::lower(path::extension(member->name));
        const std::uint64_t size = std::min<std::uint64_t>(member->size, UINT32_MAX);
        if (text::is_among(suffix, {".c", ".cc", ".cpp", ".cxx", ".f", ".f90", ".pyx"})) {
            std::uint64_t& largest = sizes[path::without_extension(member->name)];
            largest = std::max(largest, size * (suffix == ".pyx" ? cython_growth : 1));
        }
    }
    std::uint64_t total = 0;
    for (const auto& [stem, size] : sizes) {
        total += size;
    }
    return total;
} catch (const Error&) {
    return 0;  // The build will say what is wrong with it.
}

}  // namespace pyext::port
