#include "os/log.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <string>

#include "os/colour.hpp"
#include "os/descriptor.hpp"
#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::log {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

struct Screen {
    std::atomic<Level> threshold = Level::info;
    bool can_redraw = os::get_variable("TERM").value_or("dumb") != "dumb";
    bool forbids_colours = !os::get_variable("NO_COLOR").value_or("").empty();
    std::mutex lock;
    std::string status;
    std::string hidden_prefix;
};

/// Never destroyed, since pool threads may still report while the process exits.
Screen& screen() {
    static Screen* const instance = [] {
        // A fork must not inherit the lock from a thread that does not exist in the child.
        const auto release = [] { screen().lock.unlock(); };
        ::pthread_atfork([] { screen().lock.lock(); }, release, release);
        return new Screen;
    }();
    return *instance;
}

/// Python ignores SIGPIPE, but the driver's children must not inherit that.
class BrokenPipeIgnored {
public:
    BrokenPipeIgnored() {
        ::sigemptyset(&signal_);
        ::sigaddset(&signal_, SIGPIPE);
        ::pthread_sigmask(SIG_BLOCK, &signal_, &before_);
    }
    BrokenPipeIgnored(const BrokenPipeIgnored&) = delete;
    BrokenPipeIgnored& operator=(const BrokenPipeIgnored&) = delete;
    ~BrokenPipeIgnored() {
        const timespec at_once{};
        ::sigtimedwait(&signal_, nullptr, &at_once);
        ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    sigset_t signal_{};
    sigset_t before_{};
};

std::size_t terminal_width() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

/// Once stderr is closed, the next file to be opened takes its number, and that may be an archive.
/// Files that pyext and Python open are close-on-exec, which a standard stream is not.
bool has_standard_error() { return ::fcntl(STDERR_FILENO, F_GETFD) == 0; }

}  // namespace

void set_threshold(Level level) { screen().threshold = level; }

bool is_shown(Level level) { return level >= screen().threshold; }

void write(Level level, std::string_view line) {
    if (is_shown(level)) {
        const bool is_painted = level >= Level::warning && has_colours(STDERR_FILENO);
        relay((is_painted ? colour::paint_labels(line) : std::string(line)) + "\n");
    }
}

void warning(std::string_view line) { write(Level::warning, "warning: " + std::string(line)); }

void relay(std::string_view output) {
    if (!has_standard_error()) {
        return;
    }
    const std::scoped_lock lock(screen().lock);
    const BrokenPipeIgnored ignored;
    std::string shortened;
    if (!screen().hidden_prefix.empty()) {
        output = shortened = text::replace(output, screen().hidden_prefix, "");
    }
    if (screen().status.empty() || !is_terminal()) {
        os::write_fully(STDERR_FILENO, output);
    } else {
        os::write_fully(STDERR_FILENO, std::string(erase_line).append(output) + screen().status);
    }
}

void hide_prefix(std::string_view prefix) {
    const std::scoped_lock lock(screen().lock);
    screen().hidden_prefix = prefix;
}

bool is_terminal() { return screen().can_redraw && ::isatty(STDERR_FILENO) != 0; }

bool has_colours(int descriptor) {
    return screen().can_redraw && !screen().forbids_colours && ::isatty(descriptor) != 0;
}

void set_status(std::string_view line) {
    const std::scoped_lock lock(screen().lock);
    if (!is_terminal() || (line.empty() && screen().status.empty())) {
        return;
    }
    // A line that wraps could not be erased again.
    screen().status = line.substr(0, terminal_width() - 1);
    os::write_fully(STDERR_FILENO, std::string(erase_line) + screen().status);
}

}  // namespace pyext::log
