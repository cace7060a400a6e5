#include "exec/process_runner.hpp"

#include "exec/nested/wrapped_job.hpp"
#include "exec/schedule/link_slots.hpp"
#include "exec/trace/in_place_record.hpp"
#include "os/path.hpp"

namespace pyext::exec {

ProcessResult ProcessRunner::run(const ParsedCommand& command, Cancel& cancel) {
    const Context& context = command.context();
    os::Launch launch{command.argv, context.directory, context.environment};
    const LinkSlots slots(command, *pool_);
    slots.offer_to(launch);
    return run_command(std::move(launch), command, cancel);
}

bool ProcessRunner::can_trace(const Context& context) const {
    return !context.package_folder.empty() &&
           os::is_file(path::join(context.package_folder, logger_name));
}

std::string ProcessRunner::private_parent(const Context& context) const {
    return folder_->path_if_made().value_or(context.temporary_directory());
}

InPlaceRun ProcessRunner::run_in_place(const ParsedCommand& command, const InputSnapshot& snapshot,
                                       const OnUnwrapped& on_unwrapped, Cancel& cancel) {
    const Context& context = command.context();
    const os::TemporaryDirectory folder(private_parent(context));
    const std::string tracer = tracer_path(context, folder.path());
    os::Launch launch{command.argv, context.directory, context.environment};
    FileLog log(context.directory, "");
    log.attach(launch, tracer);
    const LinkSlots slots(command, *pool_);
    slots.offer_to(launch);

    WrappedJob job(folder.path());
    if (command.is_wrapper()) {
        log.intercept_compilers(job.announce(command, describe_build_(context)), command.output());
    }
    bool awaits_inner = command.is_wrapper();
    const auto look_for_inner = [&] {
        if (const auto argv = awaits_inner ? job.inner_command() : std::nullopt) {
            awaits_inner = false;
            on_unwrapped(*argv);
        }
    };
    InPlaceRun run{.process = run_command(std::move(launch), command, cancel, look_for_inner)};
    look_for_inner();
    run.inner = job.inner_step();
    if (!run.inner && run.process.status == 0 && context.depends) {
        InputSnapshot now = snapshot.renewed();
        FileAccesses accesses(log, [&](const std::string& file) { return now.kind_of(file); });
        accesses.forget({folder.path(), tracer});
        run.seen = seen_dependencies(accesses, command, now);
    }
    return run;
}

TracedRun ProcessRunner::run_traced(const TraceRequest& request, Cancel& cancel) {
    const ParsedCommand& command = request.command;
    const auto header = command.opening.empty() ? std::nullopt : headers_->obtain(command, cancel);
    const auto run = std::make_shared<PrivateRun>(command, private_parent(command.context()),
                                                  request.snapshot.redirects());
    if (header) {
        run->use_header(*header);
    }
    std::optional<LinkSlots> slots;
    if (request.on_guess_start) {
        run->make_speculative();
        request.on_guess_start(std::bind_front(&PrivateRun::first_outdated, run));
    } else {
        run->use_slots(slots.emplace(command, *pool_));
    }
    TracedRun traced = run->run(request.key, request.snapshot, cancel);
    traced.files = run;
    return traced;
}

}  // namespace pyext::exec
