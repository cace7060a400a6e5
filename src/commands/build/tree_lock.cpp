#include "commands/build/tree_lock.hpp"

#include <chrono>
#include <random>
#include <thread>

#include "commands/build/freshness.hpp"
#include "os/files.hpp"
#include "os/log.hpp"

namespace pyext::commands {
namespace {

constexpr std::chrono::milliseconds longest_clock_tick{10};

}  // namespace

TreeLock::TreeLock(const std::string& folder, const std::function<void()>& checkpoint)
    : lock_(folder) {
    if (lock_.try_lock()) {
        return;
    }
    log::info("waiting for another build in this folder to finish");
    // Builds that try at the same moment both back off, so they must not keep step.
    std::random_device chance;
    std::uniform_int_distribution pause_ms(5, 25);
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms(chance)));
        checkpoint();
    } while (!lock_.try_lock());
    // A tick of the clock that stamps files then lies between the other build's and this one's.
    std::this_thread::sleep_for(longest_clock_tick);
    note_other_build(os::file_clock_ns() - 1);
}

}  // namespace pyext::commands
