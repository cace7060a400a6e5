#include "commands/build/tree_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "commands/build/freshness.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/text.hpp"

namespace pyext::commands {
namespace {

constexpr std::chrono::milliseconds longest_clock_tick{10};

/// This process and its ancestors, as /proc numbers them.
Strings own_lineage() {
    Strings lineage;
    for (std::string process = "self"; process != "0";) {
        // "PID (NAME) STATE PARENT ...", where the name can hold anything.
        const std::string status =
            os::read_file_if_present("/proc/" + process + "/stat").value_or("");
        const Strings fields = text::split(text::rpartition(status, ")").after);
        if (fields.size() < 2) {
            break;
        }
        lineage.emplace_back(text::partition(status, " ").before);
        process = fields[1];
    }
    return lineage;
}

/// True as well if that cannot be known: waiting for one's own parent would never end.
bool is_held_by_lineage(std::uint64_t inode) {
    const auto locks = os::read_file_if_present("/proc/locks");
    const Strings lineage = own_lineage();
    if (!locks || lineage.empty()) {
        return true;
    }
    // "1: FLOCK ADVISORY WRITE PID MAJOR:MINOR:INODE 0 EOF". On overlay file systems the device is
    // not the one that stat reports.
    return std::ranges::any_of(text::splitlines(*locks), [&](const std::string& line) {
        const Strings fields = text::split(line);
        return fields.size() > 5 && fields[1] == "FLOCK" && text::is_among(fields[4], lineage) &&
               fields[5].ends_with(fmt::format(":{}", inode));
    });
}

}  // namespace

TreeLock::TreeLock(const std::string& folder, const std::function<void()>& on_signal)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), folder),
      owner_(::getpid()) {
    if (!folder_.is_open() || ::flock(folder_.get(), LOCK_EX | LOCK_NB) == 0 ||
        errno != EWOULDBLOCK || is_held_by_lineage(os::status(folder_).inode)) {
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
