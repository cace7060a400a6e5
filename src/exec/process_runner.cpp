#include "exec/process_runner.hpp"

#include "exec/command/tuning.hpp"
#include "exec/driver/length_watch.hpp"
#include "exec/driver/nvcc_driver.hpp"
#include "exec/driver/split_driver.hpp"
#include "exec/nested/wrapped_job.hpp"
#include "exec/schedule/extra_slots.hpp"
#include "exec/schedule/link_slots.hpp"
#include "exec/trace/in_place_record.hpp"
#include "exec/trace/input_journal.hpp"
#include "os/path.hpp"
#include "toolchain/partitions.hpp"

namespace pyext::exec {
namespace {

/// How many slots the compiler below a wrapper could use. It cannot ask for more while it runs.
std::size_t widest_spread(const ParsedCommand& wrapper) {
    constexpr std::size_t partitions = 8;
    const Context& context = wrapper.context();
    if (context.options.fast && wrapper.source().ends_with(".c") &&
        toolchain::is_long_source(context.resolve(wrapper.source()))) {
        return partitions;
    }
    std::size_t architectures = 0;
    for (const std::string& word : wrapper.argv) {
        architectures += text::contains(word, "arch=compute_") ? 1 : 0;
    }
    return std::max<std::size_t>(architectures, 1);
}

}  // namespace

ProcessResult ProcessRunner::run(const ParsedCommand& command, Cancel& cancel) {
    const Context& context = command.context();
    os::Launch launch{command.argv, context.directory, context.environment};
    // With a cache, a compile comes here only if the quicker way has failed.
    if (!results_->outlasts_the_build() && !command.refusal && command.is_compile()) {
        extend(launch.argv, tuning_flags(command, context.resolve(command.source())));
    }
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
                                       MemoryNeed memory, const OnUnwrapped& on_unwrapped,
                                       Cancel& cancel) {
    const Context& context = command.context();
    const os::TemporaryDirectory folder(private_parent(context));
    const std::string tracer = tracer_path(context, folder.path());
    os::Launch launch{command.argv, context.directory, context.environment};
    FileLog log(context.directory, "");
    log.attach(launch, tracer);
    const LinkSlots slots(command, *pool_);
    slots.offer_to(launch);

    WrappedJob job(folder.path());
    ExtraSlots lent(*pool_, memory);
    if (command.is_wrapper()) {
        lent.hold(command.is_compile() ? widest_spread(command) - 1 : 0);
        log.intercept_compilers(job.announce(command, describe_build_(context), lent.size()),
                                command.output());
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
    run.inner_command = job.inner_command().value_or(Strings());
    const bool wraps_nvcc = toolchain::analyse(run.inner_command).is_nvcc;
    if (memory.is_provisional && !(run.inner && run.inner->is_reused)) {
        pool_->note_measured(run.process.peak_memory);
    }
    if ((!run.inner || wraps_nvcc) && run.process.status == 0 &&
        (context.depends || has_journal(context))) {
        InputSnapshot now = snapshot.renewed();
        FileAccesses accesses(log, [&](const std::string& file) { return now.kind_of(file); });
        accesses.forget({folder.path(), tracer});
        if (run.inner || has_traced_inputs(accesses, command)) {
            run.seen = seen_dependencies(accesses, command, now);
        }
    }
    return run;
}

TracedRun ProcessRunner::run_traced(const TraceRequest& request, Cancel& cancel) {
    const ParsedCommand& command = request.command;
    const Driver split = [&](DriverJob& job, Cancel& stop) {
        return drive_split(job, request, *pool_, stop);
    };
    if (is_worth_splitting(command, request.snapshot)) {
        return run_privately(request, std::nullopt, split, cancel);
    }
    Driver driver;
    if (command.compiler == toolchain::ProgramKind::nvcc) {
        driver = [&](DriverJob& job, Cancel& stop) {
            return drive_nvcc(job, request, *pool_, *results_, stop);
        };
    } else if (command.split == Split::into_object) {
        driver = drive_unless_long;
    }
    const auto header = command.opening.empty()
                            ? std::nullopt
                            : headers_->obtain(command, request.snapshot, cancel);
    try {
        TracedRun traced = run_privately(request, header, driver, cancel);
        return traced.may_blame_header ? run_privately(request, std::nullopt, driver, cancel)
                                       : traced;
    } catch (const SourceIsLong&) {
        return run_privately(request, std::nullopt, split, cancel);
    }
}

TracedRun ProcessRunner::run_privately(const TraceRequest& request,
                                       const std::optional<Precompiled>& header,
                                       const Driver& driver, Cancel& cancel) {
    const ParsedCommand& command = request.command;
    const auto run = std::make_shared<PrivateRun>(command, private_parent(command.context()),
                                                  request.snapshot.redirects());
    if (header) {
        run->use_header(*header, request.snapshot);
    }
    if (driver) {
        run->use_driver(driver);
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
