#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "exec/cache/result_cache.hpp"
#include "exec/progress/progress.hpp"
#include "exec/trace/private_run.hpp"

namespace pyext::exec {

/// Decides which compiles use a precompiled header, from their sources and flags alone, and makes
/// each header once. Thread-safe.
class PrecompiledHeaders {
public:
    /// Making a header takes about one plain compile, during which the others wait, and then saves
    /// 60% of each. Five is the fewest sources for which that pays on both two and four cores.
    static constexpr std::size_t fewest_sources = 5;

    PrecompiledHeaders(Results& results, SharedFolder& folder, Report& report)
        : results_(&results), folder_(&folder), report_(&report) {}

    /// `actions` belong to one extension, and so are taken to have the same flags.
    void plan(const std::vector<Action>& actions);
    void forget();

    /// The recipe for `action`, with its opening if it is to use a header.
    [[nodiscard]] Recipe recipe_for(Action action) const;

    /// Finds the header, makes it, or waits for the job that is making it. Nothing if it cannot be
    /// made. The caller holds a slot.
    [[nodiscard]] std::optional<Precompiled> obtain(const Recipe& recipe, Cancel& cancel);

private:
    [[nodiscard]] std::optional<Result> make(const Recipe& recipe, const Key& key, Survey& survey,
                                             const Why& why, Cancel& cancel);

    Results* results_;
    SharedFolder* folder_;
    Report* report_;
    mutable std::mutex lock_;
    std::map<std::string, std::string> openings_;  ///< By source.
    std::set<std::string> hopeless_;
};

}  // namespace pyext::exec
