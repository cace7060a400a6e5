#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exec/cache/build_log.hpp"
#include "exec/command/parsed_command.hpp"
#include "exec/command/reason.hpp"
#include "ipc/journal.hpp"
#include "os/clock.hpp"

namespace pyext::exec {

/// How a result came about that was made before the script asked for it.
struct WorkAhead {
    double start = 0;
    Cost cost{};
    Why why{};       ///< It had to be made.
    Why not_kept{};  ///< Later builds will not have it.
    bool was_guess = true;
    Strings reused_parts{};
};

/// One thing that a build did or reused.
struct Step {
    std::string kind{};  ///< "compile", "link", "precompile", "command", or a helper's own word.
    std::string label{};
    double start = os::monotonic_seconds();
    double seconds = 0;
    bool is_reused = false;
    bool has_failed = false;
    Why why{};       ///< It ran, or did not have to.
    Why guess{};     ///< Look-ahead did or did not help.
    Why not_kept{};  ///< Later builds will not have its result.
    /// It ran, but these architectures' stages came from the cache.
    Strings reused_parts{};

    // For compiles, as the script issued them.
    Strings argv{};
    std::string directory{};
    std::string output{};

    /// Starts now.
    [[nodiscard]] static Step of(const ParsedCommand& command);

    /// Its result was in the cache: put there `ahead` by this build, or else by an earlier one.
    void settle(const std::optional<WorkAhead>& ahead);

    /// Such as "compiled src/a.c".
    [[nodiscard]] std::string headline() const;
    /// The headline and the reasons.
    [[nodiscard]] std::string explanation() const;
};

/// For the journal through which launchers report to their build.
[[nodiscard]] std::string encode_step(const Step& step);
[[nodiscard]] std::optional<Step> decode_step(std::string_view record);
[[nodiscard]] std::vector<Step> steps_in(const ipc::Journal& journal);

}  // namespace pyext::exec
