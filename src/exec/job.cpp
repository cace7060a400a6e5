#include "exec/job.hpp"

#include <fmt/core.h>

#include <cstring>

#include "exec/schedule/out_of_memory.hpp"

namespace pyext::exec {

Job::~Job() {
    if (claim.run) {
        claim.run->cancel();
    }
}

void Job::set_claim(Claim found) {
    claim = std::move(found);
    if (claim.run) {
        slot.release();
    }
}

/// A guess that is running needs no thread to wait for it until there is nothing else to do.
double Job::priority() const { return claim.run && !claim.run->has_finished() ? -1 : cost.seconds; }

Failure Job::describe_failure(const ProcessResult& ended) const {
    std::string how = fmt::format("failed with exit code {}", ended.status);
    if (ended.status < 0) {
        how = fmt::format("was ended by signal {} ({})", -ended.status, ::strsignal(-ended.status));
    }
    std::string message = fmt::format("command {} {}:\n  {}", text::quoted(command.argv.front()),
                                      how, text::display_command(command.argv));
    if (lacked_memory(ended)) {
        message += fmt::format(
            "\n{} ran out of memory ({} MB are "
            "free now). Allow the build more memory, run fewer jobs with -j, or lower the "
            "optimisation or debug level for {}.",
            was_killed(ended) ? "It was killed, which usually means that the system" : "It",
            os::available_memory() / 1'000'000, text::quoted(step.label));
    }
    return {command.action.argv, ended.status, std::move(message),
            was_killed(ended),   ended.errors, ended.is_late_compile};
}

}  // namespace pyext::exec
