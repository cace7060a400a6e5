#include "exec/driver/driver_job.hpp"

#include <algorithm>

#include "exec/trace/tool_reader.hpp"

namespace pyext::exec {

os::Launch DriverJob::launch(Strings stage, const os::Environment& added) const {
    os::Environment variables = os::overlay(command.context().environment, added);
    variables["TMPDIR"] = folder;
    return {std::move(stage), command.context().directory, std::move(variables)};
}

ProcessResult DriverJob::run(os::Launch launch, const FileLog& trace, Cancel& cancel,
                             const std::function<void()>& meanwhile) const {
    trace.attach(launch, tracer);
    const Streams streams = command.context().has_colours ? Streams::coloured : Streams::captured;
    ToolReader tools(trace, snapshot);
    return run_child(std::move(launch), streams, cancel, [&] {
        if (meanwhile) {
            meanwhile();
        }
        tools.look();
    });
}

void add_stage(ProcessResult& whole, const ProcessResult& stage) {
    whole.status = stage.status;
    whole.output += stage.output;
    whole.errors += stage.errors;
    whole.peak_memory = std::max(whole.peak_memory, stage.peak_memory);
}

}  // namespace pyext::exec
