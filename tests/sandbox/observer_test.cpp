#include <fmt/core.h>
#include <gmock/gmock.h>

#include <deque>

#include "sandbox/sandbox.hpp"
#include "support/scratch.hpp"

namespace pyext::sandbox {
namespace {

struct Recorder : Observer {
    std::string channel;
    std::vector<std::pair<Event, std::string>> events;  ///< Each with the channel's text so far.

    std::deque<std::vector<ProcessNumbers>> lineages;

    void on_event(const Event& event) override {
        events.emplace_back(event, channel).first.lineage =
            lineages.emplace_back(event.lineage.begin(), event.lineage.end());
    }
    void on_channel(std::string_view bytes) override { channel += bytes; }

    [[nodiscard]] std::pair<Event, std::string> find(EventKind action,
                                                     const std::string& target) const {
        for (const auto& seen : events) {
            if (seen.first.action == action && seen.first.target == target) {
                return seen;
            }
        }
        ADD_FAILURE() << "no event for " << target;
        return {};
    }
};

class Observed : public ::testing::TestWithParam<Backend> {};

TEST_P(Observed, HearsOfEachAttemptInOrderWithTheChannel) {
    const testing::Scratch scratch;
    const std::string top = path::real(".");
    scratch.write("project/inside");
    scratch.write("outside");
    const Sandbox box({.project = "project", .interpreter = "/bin/sh", .backend = GetParam()});
    const std::string script = fmt::format(
        "printf $$ >&3; /bin/cat inside {}/outside 2>/dev/null; printf . >&3; : >~/note", top);
    const std::string copy = box.inside(top + "/project");
    Recorder recorder;
    const std::string problem = testing::error_of([&] {
        const Command command{.argv = {"/bin/sh", "-c", script}, .directory = copy};
        EXPECT_EQ(box.run(command, {.observer = &recorder}).status, 0);
    });
    if (text::contains(problem, "cannot set up a sandbox") && os::get_variable("CI") != "true") {
        GTEST_SKIP() << problem;
    }
    ASSERT_EQ(problem, "");

    const auto [cat, shell_pid] = recorder.find(EventKind::execute, "/bin/cat");
    EXPECT_EQ(std::to_string(cat.lineage[1].inside), shell_pid);
    EXPECT_EQ(cat.argv, (Strings{"/bin/cat", "inside", top + "/outside"}));
    EXPECT_TRUE(recorder.find(EventKind::read, copy + "/inside").first.allowed);
    const Event denied = recorder.find(EventKind::read, top + "/outside").first;
    EXPECT_FALSE(denied.allowed);
    EXPECT_EQ(denied.thread, cat.lineage[0].inside);
    EXPECT_EQ(recorder.find(EventKind::write, box.workspace().home() + "/note").second,
              shell_pid + ".");
}

INSTANTIATE_TEST_SUITE_P(Backends, Observed,
                         ::testing::Values(Backend::namespaces, Backend::landlock));

}  // namespace
}  // namespace pyext::sandbox
