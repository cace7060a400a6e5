#include "exec/command/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/child_process.hpp"
#include "os/clock.hpp"
#include "os/descriptor.hpp"
#include "os/terminal.hpp"

namespace pyext::exec {
namespace {

constexpr std::chrono::microseconds first_nap{50};

constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// Of a text that is too long, the start has the first error, and the end says how it ended.
constexpr std::size_t kept_start = 4 * mebibyte;
constexpr std::size_t kept_end = mebibyte;

struct Capture {
    std::string* text;
    std::size_t limit;  ///< Past this, the command is stopped.
    /// Messages can do without their middle. Standard output may be data, such as that of `-E`.
    bool may_shorten;
    os::Pipe pipe{};
    std::size_t total = 0;

    [[nodiscard]] bool is_flooded() const { return total > limit; }

    void add(std::string_view bytes) {
        text->append(bytes);
        total += bytes.size();
        if (may_shorten && text->size() > kept_start + (2 * kept_end)) {
            drop_middle();
        }
    }

    void drop_middle() const {
        if (text->size() > kept_start + kept_end) {
            text->erase(kept_start, text->size() - kept_start - kept_end);
        }
    }

    void mark_gap() const {
        if (total > text->size()) {
            text->insert(kept_start,
                         fmt::format("\n[pyext left out {} bytes here]\n", total - text->size()));
        }
    }
};

/// Reads what has arrived within `patience`. False if nothing has.
bool read_captures(std::array<Capture, 2>& captures, std::chrono::milliseconds patience) {
    std::array<pollfd, 2> watched{};
    std::ranges::transform(captures, watched.begin(), [](const Capture& capture) {
        return pollfd{.fd = capture.pipe.reader.get(), .events = POLLIN, .revents = 0};
    });
    if (::poll(watched.data(), watched.size(), static_cast<int>(patience.count())) <= 0) {
        return false;
    }
    std::array<char, 16384> buffer{};
    for (std::size_t index = 0; index < captures.size(); ++index) {
        if (watched[index].revents != 0) {
            os::Descriptor& reader = captures[index].pipe.reader;
            const ssize_t count =
                TEMP_FAILURE_RETRY(::read(reader.get(), buffer.data(), buffer.size()));
            if (count > 0) {
                captures[index].add({buffer.data(), static_cast<std::size_t>(count)});
            } else {
                reader.reset();
            }
        }
    }
    return true;
}

}  // namespace

ProcessResult run_child(os::Launch launch, Streams streams, Cancel& cancel,
                        const std::function<void()>& meanwhile) {
    ProcessResult ended;
    std::array<Capture, 2> captures{
        {{&ended.output, 64 * mebibyte, false}, {&ended.errors, 256 * mebibyte, true}}};
    const auto is_flooded = [&] { return std::ranges::any_of(captures, &Capture::is_flooded); };
    os::Descriptor no_input;
    if (streams != Streams::inherited) {
        no_input = os::Descriptor::open("/dev/null", O_RDONLY);
        captures[0].pipe = os::make_pipe();
        captures[1].pipe =
            streams == Streams::coloured ? os::make_terminal_pipe() : os::make_pipe();
        launch.input = no_input.get();
        launch.output = captures[0].pipe.writer.get();
        launch.errors = captures[1].pipe.writer.get();
    }
    // Outside the terminal's foreground group, a command that reads from it would be suspended.
    launch.own_group = streams != Streams::inherited || ::isatty(STDIN_FILENO) == 0;

    cancel.check();
    ended.start = os::monotonic_seconds();
    os::ChildProcess child(launch);
    no_input.reset();
    captures[0].pipe.writer.reset();
    captures[1].pipe.writer.reset();
    // The end of the output is no sign of the end of the command: a fork may hold the pipes.
    std::optional<os::Exit> exit;
    for (auto nap = first_nap; !is_flooded() && !(exit = child.poll()); cancel.check()) {
        if (meanwhile) {
            meanwhile();
        }
        if (captures[0].pipe.reader.is_open() || captures[1].pipe.reader.is_open()) {
            read_captures(captures, cancel_tick);
        } else {
            std::this_thread::sleep_for(nap);
            nap = std::min<std::chrono::microseconds>(nap + (nap / 2), cancel_tick);
        }
    }
    while (!is_flooded() && read_captures(captures, {})) {
        cancel.check();
    }
    captures[1].mark_gap();
    if (is_flooded()) {
        captures[0].drop_middle();
        captures[0].mark_gap();
        ended.errors += fmt::format("\npyext: stopped {}, because it printed more than {} MiB\n",
                                    text::quoted(launch.argv.front()),
                                    captures[captures[0].is_flooded() ? 0 : 1].limit / mebibyte);
        ended.status = 1;
    } else {
        ended.status = exit->status;
        ended.peak_memory = exit->peak_memory;
    }
    ended.seconds = os::monotonic_seconds() - ended.start;
    return ended;
}

}  // namespace pyext::exec
