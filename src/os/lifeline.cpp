#include "os/lifeline.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace pyext::os {
namespace {

/// Above the numbers that shell scripts redirect.
constexpr int lowest_lifeline = 64;

/// The write ends of all lifelines; 0 marks a free place. Lock-free, for the sake of `fork`.
std::array<std::atomic<int>, 1024> lifeline_writers{};

void close_lifeline_writers() {
    for (std::atomic<int>& place : lifeline_writers) {
        if (const int writer = place.exchange(0); writer != 0) {
            ::close(writer);
        }
    }
}

}  // namespace

Lifeline::Lifeline() {
    [[maybe_unused]] static const int once =
        ::pthread_atfork(nullptr, nullptr, close_lifeline_writers);
    Pipe pipe = make_pipe();
    reader_ = Descriptor(::fcntl(pipe.reader.get(), F_DUPFD_CLOEXEC, lowest_lifeline));
    if (!reader_.is_open()) {
        reader_ = std::move(pipe.reader);
    }
    writer_ = std::move(pipe.writer);
    for (std::atomic<int>& place : lifeline_writers) {
        if (int vacant = 0; place.compare_exchange_strong(vacant, writer_.get())) {
            place_ = &place;
            break;
        }
    }
}

Lifeline::~Lifeline() {
    ::fcntl(reader_.get(), F_SETFL, 0);
    if (place_ != nullptr) {
        *place_ = 0;
    }
}

void Lifeline::attach(pid_t target) const {
    ::fcntl(reader_.get(), F_SETOWN, target);
    ::fcntl(reader_.get(), F_SETSIG, SIGKILL);
    ::fcntl(reader_.get(), F_SETFL, O_ASYNC);
}

}  // namespace pyext::os
