#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "exec/command_runner.hpp"
#include "os/error.hpp"
#include "os/temporary.hpp"

namespace pyext::testing {

/// Starts no process. A command's output is its arguments followed by `config.h`, which is all that
/// it depends on. A test can hold a source's commands until it releases them.
class FakeRunner final : public exec::CommandRunner {
public:
    exec::ProcessResult run(const exec::ParsedCommand& command, exec::Cancel& cancel) override {
        exec::ProcessResult ended = pass(command, "", cancel);
        if (ended.status == 0) {
            os::write_file(command.output(), output_of(command));
        }
        return ended;
    }

    [[nodiscard]] bool can_trace(const exec::Context& /*context*/) const override { return true; }

    exec::InPlaceRun run_in_place(const exec::ParsedCommand& command,
                                  const exec::InputSnapshot& snapshot, exec::MemoryNeed /*memory*/,
                                  const exec::OnUnwrapped& /*on_unwrapped*/,
                                  exec::Cancel& cancel) override {
        return {run(command, cancel),
                std::vector{snapshot.renewed().inspect(exec::DependencyKind::content, "config.h")}};
    }

    exec::TracedRun run_traced(const exec::TraceRequest& request, exec::Cancel& cancel) override {
        exec::InputSnapshot now = request.snapshot.renewed();
        const auto folder = std::make_shared<os::TemporaryDirectory>();
        const std::string file = folder->path() + "/output";
        os::write_file(file, output_of(request.command));
        const std::vector dependencies = {now.inspect(exec::DependencyKind::content, "config.h")};
        if (request.on_guess_start) {
            request.on_guess_start([dependencies](exec::InputSnapshot& later) {
                return later.first_broken(dependencies);
            });
        }
        exec::TracedRun run{
            .process = pass(request.command, request.on_guess_start ? "guess " : "", cancel),
            .files = folder};
        if (run.process.status == 0) {
            run.result = {.dependencies = dependencies, .outputs = {store::Blob::of(file)}};
        } else {
            run.doubt = {exec::Reason::guess_failed};
        }
        return run;
    }

    void hold(const std::string& label) {
        const std::scoped_lock lock(lock_);
        held_.insert(label);
    }
    void release(const std::string& label) {
        const std::scoped_lock lock(lock_);
        held_.erase(label);
    }
    /// The next runs of `label` end with these.
    void end_with(const std::string& label, std::deque<int> statuses) {
        const std::scoped_lock lock(lock_);
        statuses_[label] = std::move(statuses);
    }

    /// Such as "a.c" for a start, "guess a.c", "ended guess a.c" and "cancelled a.c".
    [[nodiscard]] Strings events() {
        const std::scoped_lock lock(lock_);
        return events_;
    }
    [[nodiscard]] std::ptrdiff_t count(const std::string& event) {
        return std::ranges::count(events(), event);
    }
    void await(const std::string& event) {
        std::unique_lock lock(lock_);
        if (!changed_.wait_for(lock, std::chrono::minutes(1),
                               [&] { return text::is_among(event, events_); })) {
            throw Error(ErrorKind::internal, "never happened: " + event);
        }
    }

private:
    static std::string output_of(const exec::ParsedCommand& command) {
        return text::join(command.argv, " ") + " " + os::read_regular_file("config.h");
    }

    exec::ProcessResult pass(const exec::ParsedCommand& command, const std::string& prefix,
                             exec::Cancel& cancel) {
        const std::string label = command.label();
        std::unique_lock lock(lock_);
        events_.push_back(prefix + label);
        changed_.notify_all();
        while (held_.contains(label) && !cancel.is_requested()) {
            changed_.wait_for(lock, exec::cancel_tick);
        }
        events_.push_back((cancel.is_requested() ? "cancelled " : "ended ") + prefix + label);
        changed_.notify_all();
        exec::ProcessResult ended;
        if (std::deque<int>& statuses = statuses_[label]; !statuses.empty()) {
            ended.status = statuses.front();
            statuses.pop_front();
        }
        lock.unlock();
        cancel.check();
        return ended;
    }

    std::mutex lock_;
    std::condition_variable changed_;
    std::set<std::string> held_;
    std::map<std::string, std::deque<int>> statuses_;
    Strings events_;
};

}  // namespace pyext::testing
