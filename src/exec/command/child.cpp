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

struct Arrivals {
    bool has_text = false;
    bool has_end = false;
};

/// Reads what has arrived within `patience`.
Arrivals read_captures(std::array<Capture, 2>& captures, const os::ChildProcess& child,
                       std::chrono::milliseconds patience) {
    std::array<pollfd, 3> watched{{{captures[0].pipe.reader.get(), POLLIN, 0},
                                   {captures[1].pipe.reader.get(), POLLIN, 0},
                                   {child.descriptor(), POLLIN, 0}}};
    if (::poll(watched.data(), watched.size(), static_cast<int>(patience.count())) <= 0) {
        return {};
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
    return {watched[0].revents != 0 || watched[1].revents != 0, watched[2].revents != 0};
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
    for (Arrivals arrived; !is_flooded() && (arrived.has_text || !arrived.has_end);
         cancel.check()) {
        if (meanwhile && !arrived.has_end) {
            meanwhile();
        }
        arrived = read_captures(captures, child, cancel_tick);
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
        const os::Exit exit = child.wait();
        ended.status = exit.status;
        ended.peak_memory = exit.peak_memory;
    }
    ended.seconds = os::monotonic_seconds() - ended.start;
    return ended;
}

}  // namespace pyext::exec
