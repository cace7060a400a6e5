#include "release/build_board.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "ipc/journal.hpp"
#include "os/file_search.hpp"
#include "os/files.hpp"
#include "os/locks.hpp"
#include "os/path.hpp"
#include "os/process_table.hpp"
#include "takeover/protocol.hpp"

namespace pyext::release {
namespace {

constexpr std::chrono::milliseconds board_pause{20};
constexpr int pauses_between_looks = 8;
constexpr int looks_at_a_long_compile = 3;
/// Builds start in order, so an earlier one that is not there by then will never be.
constexpr int pauses_for_a_start = 500;

enum class CompileKind : std::uint8_t { none, for_one_python, maybe_shared };

/// Only a guess from the source's text. A wrong one costs time, and changes no wheel.
CompileKind compile_by(pid_t process) {
    const std::string folder = fmt::format("/proc/{}", process);
    const Strings argv =
        text::split(os::read_regular_file(folder + "/cmdline"), std::string_view("\0", 1));
    if (argv.empty() || !takeover::is_compiler_name(argv.front()) || !text::is_among("-c", argv)) {
        return CompileKind::none;
    }
    const auto includes_python = [&](const std::string& word) {
        return text::is_among(path::extension(word), {".c", ".cc", ".cpp", ".cxx"}) &&
               os::file_mentions(path::join(folder, "cwd", word),
                                 {"Python.h\"", "Python.h>", "<pybind11/", "<nanobind/"});
    };
    const bool is_for_stable_abi = text::contains(text::join(argv, " "), "Py_LIMITED_API");
    return !is_for_stable_abi && std::ranges::any_of(argv, includes_python)
               ? CompileKind::for_one_python
               : CompileKind::maybe_shared;
}

bool compiles_only_for_its_python(os::Descendants& processes) try {
    std::vector<CompileKind> kinds;
    for (const os::ProcessStatus& process : processes.list()) {
        kinds.push_back(compile_by(process.pid));
    }
    return std::ranges::count(kinds, CompileKind::for_one_python) != 0 &&
           std::ranges::count(kinds, CompileKind::maybe_shared) == 0;
} catch (const Error&) {
    return false;  // A process has ended meanwhile.
}

}  // namespace

std::string BuildBoard::file(std::string_view kind, std::size_t build) const {
    return path::join(workspace_.scratch, fmt::format("{}-{}", kind, build));
}

void BuildBoard::note_start(std::size_t build) const {
    os::publish_file(file("process", build), std::to_string(::getpid()));
}

void BuildBoard::note_wheel(std::size_t build, const BuiltWheel& wheel) const {
    ipc::Journal{file("wheel", build)}.add(ipc::Topic::result, wheel.fields());
}

std::optional<BuiltWheel> BuildBoard::wheel_of(std::size_t build) const {
    const Strings fields = ipc::Journal{file("wheel", build)}.read().all(ipc::Topic::result);
    return fields.empty() ? std::nullopt : std::optional(BuiltWheel::from(fields));
}

std::optional<pid_t> BuildBoard::running(std::size_t build) const {
    for (int pauses = 0; pauses < pauses_for_a_start; ++pauses) {
        if (const auto number = text::to_integer(os::read_regular_file(file("process", build)))) {
            const auto process = static_cast<pid_t>(*number);
            return ::kill(process, 0) == 0 ? std::optional(process) : std::nullopt;
        }
        std::this_thread::sleep_for(board_pause);
    }
    return std::nullopt;
}

std::optional<BuiltWheel> BuildBoard::await_wheel(std::size_t build) const {
    while (!wheel_of(build) && running(build)) {
        std::this_thread::sleep_for(board_pause);
    }
    return wheel_of(build);
}

bool BuildBoard::await_shared_work(std::size_t build) const {
    std::optional<os::Descendants> processes;
    int idle_looks = 0;
    for (int pauses = 1; idle_looks < looks_at_a_long_compile; ++pauses) {
        const auto process = running(build);
        if (!process || wheel_of(build)) {
            return !wheel_of(build);
        }
        std::this_thread::sleep_for(board_pause);
        if (pauses % pauses_between_looks == 0) {
            const ipc::Slots& slots = workspace_.slots;
            const bool is_idle =
                os::lock_shared_slot(slots.file, slots.count).has_value() &&
                compiles_only_for_its_python(processes ? *processes : processes.emplace(*process));
            idle_looks = is_idle ? idle_looks + 1 : 0;
        }
    }
    return false;
}

}  // namespace pyext::release
