#pragma once

#include "exec/command_runner.hpp"
#include "exec/precompiled.hpp"
#include "exec/schedule/pool.hpp"
#include "ipc/record.hpp"

namespace pyext::exec {

/// Runs commands as child processes.
class ProcessRunner final : public CommandRunner {
public:
    using DescribeBuild = std::function<ipc::Record(const Context&)>;

    ProcessRunner(Pool& pool, SharedFolder& folder, PrecompiledHeaders& headers,
                  ResultCache& results, DescribeBuild describe_build)
        : pool_(&pool),
          folder_(&folder),
          headers_(&headers),
          results_(&results),
          describe_build_(std::move(describe_build)) {}

    ProcessResult run(const ParsedCommand& command, Cancel& cancel) override;
    [[nodiscard]] bool can_trace(const Context& context) const override;
    InPlaceRun run_in_place(const ParsedCommand& command, const InputSnapshot& snapshot,
                            MemoryNeed memory, const OnUnwrapped& on_unwrapped,
                            Cancel& cancel) override;
    TracedRun run_traced(const TraceRequest& request, Cancel& cancel) override;

private:
    [[nodiscard]] TracedRun run_privately(const TraceRequest& request,
                                          const std::optional<Precompiled>& header,
                                          const Driver& driver, Cancel& cancel);
    [[nodiscard]] std::string private_parent(const Context& context) const;

    Pool* pool_;
    SharedFolder* folder_;
    PrecompiledHeaders* headers_;
    ResultCache* results_;
    DescribeBuild describe_build_;
};

}  // namespace pyext::exec
