#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "exec/builder.hpp"
#include "exec/lookahead/early_start.hpp"
#include "ipc/record.hpp"

namespace pyext::exec {

/// Runs commands on one job pool, ahead of time and from the cache where it can. Every member is
/// thread-safe. A forked process must abandon its parent's, whose threads it does not have.
class Executor {
public:
    /// `cache` is null if it is off. Commands run as child processes, unless there is a `runner`.
    Executor(settings::Settings settings, std::shared_ptr<store::Store> cache,
             std::unique_ptr<CommandRunner> runner = nullptr);
    /// Makes it part of an attempt, with whose other processes it shares any slots.
    void join(ipc::Record attempt);
    /// Works for `outer`, which has `launchers`: it shares that build's slots and settings, and
    /// reports to it.
    [[nodiscard]] static std::unique_ptr<Executor> joining(const ipc::Record& outer);

    /// A script's own `-j`, which yields to pyext's, and its `--force`.
    void configure(std::optional<unsigned> parallel, bool force);
    /// Completes a context for the calls below, and sizes the pool by it.
    [[nodiscard]] std::shared_ptr<const Context> prepare(Context context);

    [[nodiscard]] ParsedCommand parse(Action action) const {
        return headers_.parse(std::move(action));
    }

    /// Runs `commands`, and prints the output of each whole. If all are independent compiles they
    /// run in parallel, longest first, and else in order. After a failure no further one starts; of
    /// several, the first in order is given.
    [[nodiscard]] std::optional<Failure> run(const std::vector<Strings>& commands,
                                             const std::shared_ptr<const Context>& given,
                                             Cancel& cancel);

    /// Replaces the commands that are predicted to come. A group is one extension's compiles and
    /// its link. A compile whose source is missing waits until a later call finds it.
    void expect(const std::vector<std::vector<Strings>>& groups,
                const std::shared_ptr<const Context>& given);
    /// Tells guesses that the bytes which `source` (absolute) will have are in `file` for now.
    /// While `file` is empty they are still being made, and its compile waits.
    void locate_source(const std::string& source, const std::string& file) {
        look_ahead_.locate_source(source, file);
    }
    void forget();

    /// Guesses the compiles that the last run of `argv`, a script and its arguments, had for
    /// sources edited since. `prepared` is asked for a context only if there are any.
    void start_early(const Strings& argv,
                     const std::function<std::shared_ptr<const Context>()>& prepared);

    [[nodiscard]] unsigned slots() const { return pool_.size(); }
    [[nodiscard]] bool has_shared_folder() const { return folder_.path_if_made().has_value(); }
    /// For temporary files that the build's children need. It goes at `finish`.
    [[nodiscard]] std::string shared_folder(const Context& context) {
        return folder_.path(context);
    }
    /// What to add to the variables of `context` so that a CMake below it runs `jobs` commands at
    /// once, through the cache.
    [[nodiscard]] os::Environment cmake_variables(const Context& context, unsigned jobs);
    /// The variables by which launchers find this build.
    [[nodiscard]] os::Environment launcher_variables(const Context& context);
    /// Readies a build tool that will run in `context`, so that it uses the cache and the cores.
    void prepare_build_tool(os::Launch& launch, const Context& context);

    /// For work that is no command, and is run by its owner.
    [[nodiscard]] Pool& pool() { return pool_; }
    [[nodiscard]] ResultCache& results() { return results_; }
    [[nodiscard]] BuildLog& log() { return log_; }
    void report(Step step) { progress_.add(std::move(step)); }

    /// Stops all that still runs, reports, and removes temporary files. Gives the steps since the
    /// last call.
    std::vector<Step> finish();

private:
    class Call;

    [[nodiscard]] ipc::Record describe_build(const Context& context);
    void fetch_ahead(const ParsedCommand& command, InputSnapshot& snapshot);
    void account_for(const std::vector<Step>& steps);

    settings::Settings settings_;
    Options options_;
    std::shared_ptr<store::Store> cache_;
    Pool pool_;
    SharedFolder folder_;
    ResultCache results_{cache_.get(), folder_};
    BuildLog log_{cache_.get(), &results_.shared()};
    Progress progress_{options_};
    PrecompiledHeaders headers_{results_, folder_, progress_};
    std::unique_ptr<CommandRunner> runner_;
    LookAhead look_ahead_{pool_, *runner_, results_, log_, headers_};
    Builder builder_{pool_, *runner_, results_, log_, look_ahead_, progress_};
    EarlyStart early_start_{cache_.get()};
    ipc::Record attempt_;
    std::optional<ipc::Launchers> outer_;
    std::mutex lock_;
    std::condition_variable call_ended_;
    std::multiset<Cancel*> calls_;
    std::optional<unsigned> parallel_;
    bool force_ = false;
    bool has_prepared_ = false;
    std::optional<unsigned> outer_jobs_;
    std::optional<unsigned> distcc_slots_;
    std::uint64_t affordable_jobs_ = 1;
};

}  // namespace pyext::exec
