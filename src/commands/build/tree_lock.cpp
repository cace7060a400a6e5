#include "commands/build/tree_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "commands/build/freshness.hpp"
#include "os/files.hpp"
#include "os/locks.hpp"
#include "os/log.hpp"

namespace pyext::commands {
namespace {

constexpr std::chrono::milliseconds longest_clock_tick{10};

}  // namespace

TreeLock::TreeLock(const std::string& folder, const std::function<void()>& on_signal)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder),
      owner_(::getpid()) {
    if (!folder_.is_open() || ::flock(folder_.get(), LOCK_EX | LOCK_NB) == 0 ||
        errno != EWOULDBLOCK || os::is_locked_by_ancestor(folder_)) {
        return;
    }
    log::info("waiting for another build in this folder to finish");
    while (::flock(folder_.get(), LOCK_EX) != 0 && errno == EINTR) {
        on_signal();
    }
    // A tick of the clock that stamps files then lies between the other build's and this one's.
    std::this_thread::sleep_for(longest_clock_tick);
    note_other_build(os::file_clock_ns() - 1);
}

TreeLock::~TreeLock() {
    // Forked children share the lock, so closing is not enough, and they must not unlock it.
    if (folder_.is_open() && owner_ == ::getpid()) {
        ::flock(folder_.get(), LOCK_UN);
    }
}

}  // namespace pyext::commands
