#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "exec/job.hpp"
#include "exec/lookahead/early_start.hpp"

namespace pyext::exec {

/// Runs commands on the process's one job pool, ahead of time and from the cache where it can.
/// Every member is thread-safe.
class Executor {
public:
    /// The process's own. It is never destroyed, and a forked process gets a new one.
    [[nodiscard]] static Executor& instance();

    /// A script's own `-j`, which yields to pyext's, and its `--force`.
    void configure(std::optional<unsigned> parallel, bool force);
    /// Completes a context for the calls below, and sizes the pool by it.
    [[nodiscard]] std::shared_ptr<const Context> prepare(Context context);

    /// Runs `commands` in parallel, longest first, and prints the output of each whole. After a
    /// failure no further one starts; of several, the first in order is given.
    [[nodiscard]] std::optional<Failure> run(const std::vector<Strings>& commands,
                                             const std::shared_ptr<const Context>& context,
                                             Cancel& cancel);

    /// Replaces the commands that are predicted to come. A group is one extension's compiles and
    /// its link. A compile whose source is missing waits until a later call finds it.
    void expect(const std::vector<std::vector<Strings>>& groups,
                const std::shared_ptr<const Context>& context);
    /// Tells guesses that the bytes which `source` (absolute) will have are in `file` for now.
    /// While `file` is empty they are still being made, and its compile waits.
    void locate_source(const std::string& source, const std::string& file) {
        look_ahead_.locate_source(source, file);
    }
    void forget();

    /// Stops all that still runs, reports, and removes temporary files.
    void finish(const Options& options);

    [[nodiscard]] Workshop& workshop() { return workshop_; }
    [[nodiscard]] EarlyStart& early_start() { return early_start_; }

private:
    class Call;

    Workshop workshop_;
    LookAhead look_ahead_{workshop_};
    EarlyStart early_start_;
    std::mutex lock_;
    std::condition_variable call_ended_;
    std::multiset<Cancel*> calls_;
    std::optional<unsigned> parallel_;
    bool force_ = false;
    bool has_prepared_ = false;
    std::optional<unsigned> outer_jobs_;
};

}  // namespace pyext::exec
