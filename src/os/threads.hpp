#pragma once

#include <pthread.h>

#include <csignal>
#include <thread>
#include <utility>

namespace pyext::os {

/// Blocks every signal on this thread while it lives.
class SignalsBlocked {
public:
    SignalsBlocked() {
        sigset_t all;
        ::sigfillset(&all);
        ::pthread_sigmask(SIG_SETMASK, &all, &before_);
    }
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;
    ~SignalsBlocked() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

/// A thread that takes no signal: those are the script's, which may be waiting for one, or have
/// blocked it. Throws `std::system_error`.
template <typename Thread = std::thread, typename Body>
[[nodiscard]] Thread start_thread(Body body) {
    const SignalsBlocked inherited;
    return Thread(std::move(body));
}

}  // namespace pyext::os
