#include "exec/process_runner.hpp"

#include "exec/nested/child_tools.hpp"
#include "exec/schedule/link_slots.hpp"
#include "os/path.hpp"

namespace pyext::exec {

ProcessResult ProcessRunner::run(const ParsedCommand& command, Cancel& cancel) {
    const Context& context = command.context();
    os::Launch launch{command.argv, context.directory, context.environment};
    offer_jobserver(launch, context, *pool_, *folder_);
    const LinkSlots slots(command, *pool_);
    slots.offer_to(launch);
    return run_command(std::move(launch), command, cancel);
}

bool ProcessRunner::can_trace(const Context& context) const {
    return !context.package_folder.empty() &&
           os::is_file(path::join(context.package_folder, logger_name));
}

TracedRun ProcessRunner::run_traced(const TraceRequest& request, Cancel& cancel) {
    const ParsedCommand& command = request.command;
    const auto header = command.opening.empty() ? std::nullopt : headers_->obtain(command, cancel);
    const std::string parent =
        folder_->path_if_made().value_or(command.context().temporary_directory());
    const auto run = std::make_shared<PrivateRun>(command, parent, request.snapshot.redirects());
    if (header) {
        run->use_header(*header);
    }
    std::optional<LinkSlots> slots;
    if (request.on_guess_start) {
        request.on_guess_start(std::bind_front(&PrivateRun::first_outdated, run));
    } else {
        run->use_slots(slots.emplace(command, *pool_));
    }
    TracedRun traced = run->run(request.key, request.snapshot, cancel);
    traced.files = run;
    return traced;
}

}  // namespace pyext::exec
