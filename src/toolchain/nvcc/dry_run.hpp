#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::toolchain {

/// One of the commands that nvcc would run.
struct NvccStep {
    enum class Kind : std::uint8_t {
        preprocess,
        front_end,  ///< cudafe++, which writes the host's C++.
        device,     ///< cicc or ptxas, for one architecture.
        remove,     ///< nvcc deletes the file that `argv` names.
        rules,      ///< nvcc writes the dependency file that `argv` names.
        other,
    };

    Kind kind = Kind::other;
    Strings argv{};
    /// The intermediate files that it names: those that an earlier step has named, and the rest.
    Strings inputs{};
    Strings outputs{};
    /// The earlier steps that must have finished.
    std::vector<std::size_t> after{};
    std::string architecture{};  ///< Of a device step, such as "compute_80" or "sm_80".

    /// The word after `option`; empty if there is none.
    [[nodiscard]] std::string value_of(std::string_view option) const;
};

struct NvccPlan {
    os::Environment variables{};  ///< nvcc sets these for its steps.
    std::vector<NvccStep> steps{};
    std::string messages{};  ///< nvcc's own warnings.
};

/// Reads what `nvcc --dryrun --keep --keep-dir FOLDER` has printed. Nothing if a line needs a shell
/// or is of a form that is not known.
[[nodiscard]] std::optional<NvccPlan> parse_dry_run(std::string_view printed,
                                                    const std::string& folder);

}  // namespace pyext::toolchain
