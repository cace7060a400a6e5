#include "exec/trace/watched_command.hpp"

#include <unistd.h>

#include "exec/trace/file_accesses.hpp"
#include "exec/trace/private_run.hpp"
#include "os/temporary.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::exec {

int run_watched(const Strings& argv, const Context& context) {
    const os::TemporaryDirectory folder;
    os::Launch launch{argv, context.directory, context.environment};
    const FileLog log(context.directory, "");
    log.attach(launch, tracer_path(context, folder.path()));
    const os::Finished finished = os::capture_output(launch);
    os::write_fully(STDOUT_FILENO, finished.output);
    if (finished.status != 0) {
        return finished.status;
    }
    const FileAccesses accesses(log,
                                [](const std::string&) { return toolchain::ProgramKind::gcc; });
    Strings entries;
    for (const auto& [file, use] : accesses.uses) {
        if (use.operation == preload::Operation::read && use.was_found) {
            extend(entries, {"r", context.resolve(std::string(file)), "0"});
        }
    }
    if (toolchain::analyse(argv).targets_host_processor) {
        extend(entries, {"n", context.resolve(argv.back()), "0"});
    }
    context.input_journal.add(ipc::Topic::inputs, entries);
    return 0;
}

}  // namespace pyext::exec
