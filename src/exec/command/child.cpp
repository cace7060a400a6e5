#include "exec/command/child.hpp"

#include <fcntl.h>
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

struct Capture {
    os::Pipe pipe;
    std::string* text;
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
                captures[index].text->append(buffer.data(), static_cast<std::size_t>(count));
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
    std::array<Capture, 2> captures{{{{}, &ended.output}, {{}, &ended.errors}}};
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
    for (auto nap = first_nap; !(exit = child.poll()); cancel.check()) {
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
    while (read_captures(captures, {})) {
        cancel.check();
    }
    ended.status = exit->status;
    ended.peak_memory = exit->peak_memory;
    ended.seconds = os::monotonic_seconds() - ended.start;
    return ended;
}

}  // namespace pyext::exec
