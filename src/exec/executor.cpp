#include "exec/executor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "os/error.hpp"
#include "os/log.hpp"
#include "os/parallel.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::exec {

Executor& Executor::instance() {
    static Executor* executor = [] {
        ::pthread_atfork(nullptr, nullptr, [] { executor = new Executor; });
        return new Executor;
    }();
    return *executor;
}

std::optional<Failure> Executor::run(const std::vector<Action>& actions, Cancel& cancel) {
    watch_for_interrupts();
    std::mutex lock;
    std::optional<Failure> failure;
    os::parallel_for(actions.size(), 1, [&](std::size_t index) {
        const auto& [argv, context] = actions[index];
        pool_.resize(context->options.jobs.value_or(os::usable_cores()));
        Pool::Slot slot(pool_, Pool::Urgency::real);
        slot.take(0, cancel);
        if (const std::scoped_lock guard(lock); failure) {
            return;
        }
        const bool is_other = toolchain::analyse(argv).kind == toolchain::Invocation::Kind::other;
        try {
            const Ended ended =
                run_child({argv, context->directory, context->environment},
                          is_other ? Streams::inherited : Streams::captured, cancel);
            os::write_fully(STDOUT_FILENO, ended.output);
            log::relay(ended.errors);
            if (const std::scoped_lock guard(lock); ended.status != 0) {
                failure = {argv, ended.status,
                           fmt::format("this command failed with exit status {}: {}", ended.status,
                                       text::display_command(argv))};
            }
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::exec) {
                throw;
            }
            const std::scoped_lock guard(lock);
            failure = {argv, std::nullopt, error.what()};
        }
    });
    return failure;
}

}  // namespace pyext::exec
