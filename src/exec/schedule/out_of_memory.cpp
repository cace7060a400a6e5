#include "exec/schedule/out_of_memory.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "os/log.hpp"

namespace pyext::exec {
namespace {

/// How drivers report that a part of theirs was killed.
constexpr auto kill_reports = std::to_array<std::string_view>({
    "Killed signal terminated program",
    "internal compiler error: Killed",
    "terminated with signal 9",
    "died due to signal 9",
    "unable to execute command: Killed",
});

}  // namespace

bool was_killed(const ProcessResult& ended) {
    constexpr int shell_signal_base = 128;
    return ended.status == -SIGKILL || ended.status == shell_signal_base + SIGKILL ||
           (ended.status != 0 && std::ranges::any_of(kill_reports, [&](std::string_view report) {
                return text::contains(ended.errors, report);
            }));
}

ProcessResult retry_if_out_of_memory(Pool& pool, Pool::Slot& slot, const std::string& label,
                                     Cancel& cancel,
                                     const std::function<ProcessResult()>& attempt) {
    ProcessResult ended = attempt();
    if (!was_killed(ended) || !slot.had_company()) {
        return ended;
    }
    log::warning(text::quoted(label) +
                 " was killed, probably for lack of memory; trying again with fewer jobs");
    pool.back_off();
    slot.take_alone(cancel);
    return attempt();
}

}  // namespace pyext::exec
