#pragma once

#include "exec/command_runner.hpp"
#include "exec/precompiled.hpp"
#include "exec/schedule/pool.hpp"

namespace pyext::exec {

/// Runs commands as child processes.
class ProcessRunner final : public CommandRunner {
public:
    ProcessRunner(Pool& pool, SharedFolder& folder, PrecompiledHeaders& headers)
        : pool_(&pool), folder_(&folder), headers_(&headers) {}

    ProcessResult run(const ParsedCommand& command, Cancel& cancel) override;
    [[nodiscard]] bool can_trace(const Context& context) const override;
    TracedRun run_traced(const TraceRequest& request, Cancel& cancel) override;

private:
    Pool* pool_;
    SharedFolder* folder_;
    PrecompiledHeaders* headers_;
};

}  // namespace pyext::exec
