#include "exec/progress/progress.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "exec/progress/report_formats.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::exec {
namespace {

std::pair<dev_t, ino_t> error_stream_identity() noexcept {
    struct stat status{};
    ::fstat(STDERR_FILENO, &status);
    return {status.st_dev, status.st_ino};
}

const std::pair<dev_t, ino_t> first_error_stream = error_stream_identity();
const double engine_start = os::monotonic_seconds();

bool is_heard() { return error_stream_identity() == first_error_stream; }

void show_explanation(const Step& step) { log::relay("explain: " + step.explanation() + "\n"); }

void write_report_file(const std::string& file, const std::string& content) {
    try {
        // Renaming would replace a device such as /dev/stdout.
        if (os::status(file).type == os::FileType::other || os::is_symlink(file)) {
            os::write_file(file, content);
        } else {
            os::make_directories(path::dirname(file));
            os::publish_file(file, content);
        }
    } catch (const Error& error) {
        log::warning(error.what());
    }
}

/// A failure that nothing was linked after has ended the build, and its message should stay last.
bool deserves_closing_line(const std::vector<Step>& steps) {
    bool has_built = false;
    bool has_failed = false;
    for (const Step& step : steps) {
        has_built |= step.kind != "command";
        has_failed = step.has_failed || (has_failed && step.kind != "link");
    }
    return has_built && !has_failed;
}

}  // namespace

void Progress::show_start(const ParsedCommand& command, std::size_t remaining) {
    if (!forward_.file.empty() || !is_heard()) {
        return;
    }
    log::debug(text::display_command(command.argv));
    if (!command.is_compile() && !command.is_link()) {
        clear_status();
    } else if (log::is_shown(log::Level::info)) {
        const std::scoped_lock lock(lock_);
        log::set_status(fmt::format("[{}/{}] {} {}", steps_.size(), steps_.size() + remaining + 1,
                                    command.is_link() ? "linking" : "compiling",
                                    text::printable(command.label())));
    }
}

void Progress::add(Step step, std::size_t remaining) {
    if (!forward_.file.empty()) {
        forward_.add(ipc::Topic::step, {encode_step(step)});
        return;
    }
    if (options_.compile_commands_file.empty()) {
        step.argv = {};
    }
    const std::scoped_lock lock(lock_);
    const Step& added = steps_.emplace_back(std::move(step));
    if (!is_heard()) {
        return;
    }
    if (options_.explain) {
        show_explanation(added);
    } else if (!log::is_terminal()) {
        log::info(
            fmt::format("[{}/{}] {}", steps_.size(), steps_.size() + remaining, added.headline()));
    }
}

void Progress::add_quietly(Step step) {
    const std::scoped_lock lock(lock_);
    unshown_.push_back(std::move(step));
}

void Progress::clear_status() { log::set_status(""); }

std::vector<Step> Progress::finish() {
    const std::scoped_lock lock(lock_);
    std::vector<Step> steps = std::exchange(steps_, {});
    if (!forward_.file.empty()) {
        return {};
    }
    for (Step& step : std::exchange(unshown_, {})) {
        if (options_.explain) {
            show_explanation(step);
        }
        steps.push_back(std::move(step));
    }
    clear_status();
    // One build may be several processes, of which only one has anything to tell.
    const auto is_due = [&](const std::string& file) {
        return !file.empty() && (!steps.empty() || !os::exists(file));
    };
    if (is_due(options_.trace_file)) {
        write_report_file(options_.trace_file, timeline_json(steps, engine_start));
    }
    if (is_due(options_.compile_commands_file)) {
        write_report_file(options_.compile_commands_file, compile_commands_json(steps));
    }
    if (deserves_closing_line(steps)) {
        log::info(closing_line(steps, os::monotonic_seconds() - engine_start));
    }
    return steps;
}

}  // namespace pyext::exec
