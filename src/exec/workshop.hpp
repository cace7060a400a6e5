#pragma once

#include <functional>
#include <memory>

#include "exec/precompiled.hpp"
#include "exec/schedule/pool.hpp"

namespace pyext::exec {

/// What real jobs and guesses both work with. Each part is thread-safe.
class Workshop {
public:
    struct WorkAhead {
        Step step;
        Cost cost;
    };

    Pool pool;
    SharedFolder folder;
    ResultCache results{folder};
    Progress report;
    PrecompiledHeaders headers{results, folder, report};

    /// Runs `command` privately, in a slot that the caller holds, and keeps the result if it is
    /// beyond doubt. `on_start` gets the run just before its command starts. The reason for not
    /// keeping it goes into `step`.
    [[nodiscard]] std::shared_ptr<PrivateRun> make(
        const ParsedCommand& command, const Key& key, const InputSnapshot& snapshot,
        ResultCache::Reach reach, Step& step, Cancel& cancel,
        const std::function<void(std::shared_ptr<PrivateRun>)>& on_start = {});

    /// A stored result that a guess of this build made is reported as made, not as reused.
    void note_work_ahead(const std::string& key, WorkAhead work);
    [[nodiscard]] std::optional<WorkAhead> take_work_ahead(const std::string& key);

private:
    std::mutex lock_;
    std::map<std::string, WorkAhead> work_ahead_;
};

/// Whether the logger is there to watch commands that run in `context`.
[[nodiscard]] bool can_watch(const Context& context);

}  // namespace pyext::exec
