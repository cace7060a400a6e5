#pragma once

#include "exec/cache/result_cache.hpp"
#include "exec/driver/driver_job.hpp"
#include "exec/driver/mapped_folders.hpp"
#include "toolchain/nvcc/dry_run.hpp"

namespace pyext::exec {

/// cicc or ptxas for one architecture. Its result is cached by the content of the intermediate
/// files that it reads, so it holds whichever other architectures the command has.
class DeviceStage {
public:
    struct Outcome {
        ProcessResult process{};
        std::vector<Dependency> dependencies{};
        Why doubt{};
        bool is_reused = false;
    };

    /// `program` is the file that `step` of `plan` starts.
    DeviceStage(const DriverJob& job, const toolchain::NvccPlan& plan,
                const toolchain::NvccStep& step, std::string program);

    [[nodiscard]] Outcome perform(ResultCache& results, Cancel& cancel) const;

private:
    [[nodiscard]] std::string key(const PrefixMap& prefixes) const;
    [[nodiscard]] bool restore(const Result& result) const;
    [[nodiscard]] Outcome run(Cancel& cancel) const;
    void make_outputs_portable() const;

    const DriverJob& job_;
    const toolchain::NvccPlan& plan_;
    const toolchain::NvccStep& step_;
    std::string program_;
    MappedFolders folders_;
    Strings needed_;  ///< The outputs that later stages read.
};

}  // namespace pyext::exec
