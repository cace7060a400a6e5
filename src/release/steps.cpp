#include "release/steps.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "ipc/journal.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/supervise.hpp"
#include "os/temporary.hpp"

namespace pyext::release {
namespace {

/// What the forks leave for their parent.
class StepFiles {
public:
    [[nodiscard]] std::string log(std::size_t number) const { return file("log", number); }
    [[nodiscard]] ipc::Journal journal(std::size_t number) const { return {file("end", number)}; }
    [[nodiscard]] std::string failure_mark() const { return file("failed", 0); }

private:
    [[nodiscard]] std::string file(std::string_view kind, std::size_t number) const {
        return path::join(folder_.path(), fmt::format("{}-{}", kind, number));
    }

    os::TemporaryDirectory folder_;
};

void perform_step(const Step& step, std::size_t number, const StepFiles& files) {
    if (os::exists(files.failure_mark())) {
        return;
    }
    const auto log = os::Descriptor::open(files.log(number), O_WRONLY | O_CREAT | O_APPEND);
    const auto nothing = os::Descriptor::open("/dev/null", O_RDONLY);
    ::dup2(nothing.get(), STDIN_FILENO);
    ::dup2(log.get(), STDOUT_FILENO);
    ::dup2(log.get(), STDERR_FILENO);
    try {
        files.journal(number).add(ipc::Topic::result, step.work(files.log(number)));
    } catch (const std::exception& error) {
        os::write_file(files.failure_mark(), "");
        files.journal(number).add(ipc::Topic::exception, {error.what()});
    }
}

/// Such a line is of no use once its step has ended.
bool is_progress(std::string_view line) {
    const Strings words = text::split(line);
    return line.starts_with("pyext: wrote ") ||
           (line.starts_with('[') && words.size() > 2 &&
            text::is_among(words[1], {"compiled", "linked", "reused", "translated"}));
}

void collect_step(const Step& step, const ipc::Entries& ending, const std::string& log) {
    StepResult& result = *step.result;
    const bool has_passed = ending.has(ipc::Topic::result);
    result.state = has_passed ? StepResult::State::passed : StepResult::State::failed;
    result.answer = ending.all(ipc::Topic::result);
    result.problem = ending.has(ipc::Topic::exception)
                         ? text::join(ending.all(ipc::Topic::exception), "")
                     : has_passed ? ""
                                  : "it was killed";
    if (has_passed && step.may_be_needless && result.answer.empty()) {
        return;
    }
    log::info("pyext: " + step.title);
    std::string shown;
    for (const std::string& line : text::splitlines(os::read_regular_file(log))) {
        shown += is_progress(line) ? "" : "  " + line + "\n";
    }
    log::relay(shown);
    if (!has_passed) {
        log::write(log::Level::error, "pyext: error: " + result.problem);
    }
}

}  // namespace

void run_steps(const std::vector<Step>& steps, unsigned width) {
    const StepFiles files;
    const auto collect = [&](bool has_all_ended) {
        for (std::size_t number = 0; number < steps.size(); ++number) {
            if (steps[number].result->state != StepResult::State::not_run) {
                continue;
            }
            const ipc::Entries ending = files.journal(number).read();
            if (ending.has(ipc::Topic::result) || ending.has(ipc::Topic::exception) ||
                (has_all_ended &&
                 (os::exists(files.log(number)) || !os::exists(files.failure_mark())))) {
                collect_step(steps[number], ending, files.log(number));
            }
        }
    };
    try {
        os::supervise_each(
            steps.size(), width,
            [&](std::size_t number) { perform_step(steps[number], number, files); },
            [&](std::size_t ended, std::size_t oldest) {
                collect(false);
                if (log::is_terminal()) {
                    log::set_status(
                        fmt::format("[{}/{}] {}", ended, steps.size(), steps[oldest].title));
                }
            });
    } catch (const Error&) {
        log::set_status("");
        os::remove_abandoned(os::system_temporary_directory());  // What the signal has cut short.
        throw;
    }
    log::set_status("");
    collect(true);
}

}  // namespace pyext::release
