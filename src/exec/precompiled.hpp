#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "exec/cache/result_cache.hpp"
#include "exec/driver/split_plan.hpp"
#include "exec/progress/progress.hpp"
#include "exec/trace/private_run.hpp"

namespace pyext::exec {

/// Decides which compiles use a precompiled header, from their sources and flags alone, and makes
/// each header once. It plans for `--fast` at the same points. Thread-safe.
class PrecompiledHeaders {
public:
    /// Making a header takes about one plain compile, during which the others wait, and then saves
    /// 60% of each. Five is the fewest sources for which that pays on both two and four cores.
    static constexpr std::size_t fewest_sources = 5;
    /// For C under `--fast`, where a header takes as long as it saves in four compiles.
    static constexpr std::size_t fewest_c_sources = 10;

    PrecompiledHeaders(ResultCache& results, SharedFolder& folder, Progress& progress)
        : results_(&results), folder_(&folder), progress_(&progress) {}

    /// `actions` belong to one extension, and so are taken to have the same flags.
    void plan(const std::vector<Action>& actions);
    void forget();

    /// The launcher below a wrapper knows of no plan.
    enum class Use : std::uint8_t { as_planned, never };
    /// The command for `action`, with its opening if it is to use a header.
    [[nodiscard]] ParsedCommand parse(Action action, Use use = Use::as_planned) const;

    /// Finds the header, makes it, or waits for the job that is making it. Nothing if it cannot be
    /// made. The caller holds a slot.
    [[nodiscard]] std::optional<Precompiled> obtain(const ParsedCommand& command,
                                                    InputSnapshot& before, Cancel& cancel);

private:
    /// A header whose bytes have been read, which takes as long as a small compile.
    struct Checked {
        Precompiled header;
        os::FileStatus status;
    };

    [[nodiscard]] std::optional<Precompiled> recall(const std::string& key,
                                                    InputSnapshot& snapshot) const;
    [[nodiscard]] std::optional<Result> make(const ParsedCommand& command, const Key& key,
                                             InputSnapshot& snapshot, const Why& why,
                                             Cancel& cancel);

    ResultCache* results_;
    SharedFolder* folder_;
    Progress* progress_;
    mutable std::mutex lock_;
    std::map<std::string, std::string> openings_;  ///< By source.
    std::set<std::string> hopeless_;
    std::map<std::string, std::shared_ptr<const Checked>> checked_;  ///< By key.
    SplitPlan splits_;
};

}  // namespace pyext::exec
