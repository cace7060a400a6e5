#include "exec/command/cancel.hpp"

#include <csignal>
#include <utility>

#include "os/error.hpp"

namespace pyext::exec {
namespace {

constexpr std::chrono::milliseconds poll_interval{100};

std::atomic<unsigned> interrupt_count = 0;
std::atomic<void (*)(int)> chained_handler = nullptr;
std::atomic<bool> is_chaining = false;

void count_interrupt(int number) {
    // A handler that chains to this one, and that this one chains to, would never return.
    if (!is_chaining.exchange(true)) {
        chained_handler.load()(number);
        is_chaining = false;
    }
    ++interrupt_count;
}

}  // namespace

Cancel::Cancel(std::function<void()> poll)
    : interrupts_at_start_(interrupt_count), poll_(std::move(poll)) {}

bool Cancel::is_requested() const {
    return is_requested_ || interrupt_count != interrupts_at_start_;
}

void Cancel::check() {
    if (is_requested()) {
        throw Error(ErrorKind::interrupted, "interrupted");
    }
    if (poll_ && std::this_thread::get_id() == owner_) {
        if (const auto now = std::chrono::steady_clock::now(); now - last_poll_ >= poll_interval) {
            last_poll_ = now;
            poll_();
        }
    }
}

void watch_for_interrupts() {
    struct sigaction handling{};
    ::sigaction(SIGINT, nullptr, &handling);
    if ((handling.sa_flags & SA_SIGINFO) != 0 || handling.sa_handler == SIG_DFL ||
        handling.sa_handler == SIG_IGN || handling.sa_handler == count_interrupt) {
        return;
    }
    chained_handler = handling.sa_handler;
    handling.sa_handler = count_interrupt;
    ::sigaction(SIGINT, &handling, nullptr);
}

}  // namespace pyext::exec
