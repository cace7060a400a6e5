#include "os/process.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>

#include "os/child_process.hpp"
#include "os/machine.hpp"
#include "os/parallel.hpp"
#include "support/scratch.hpp"

namespace pyext::os {

TEST(Process, UsesTheGivenFolderAndEnvironment) {
    const testing::Scratch scratch;
    scratch.write("work/bin/tool", "#!/bin/sh\necho \"$1 $WORD ${PWD##*/}\"; exit 3\n", 0777);
    const Finished finished =
        capture_output({.argv = {"tool", "$x; y"},
                        .directory = "work",
                        .environment = Environment{{"PATH", "bin"}, {"WORD", "word"}}});
    EXPECT_EQ(finished.output, "$x; y word work\n");
    EXPECT_EQ(finished.status, 3);
}

TEST(Process, ReportsSignalsAndMissingPrograms) {
    EXPECT_EQ(capture_output({.argv = {"sh", "-c", "kill -TERM $$"}}).status, -SIGTERM);
    EXPECT_EQ(testing::error_of([] { (void)capture_output({.argv = {"no-such-program"}}); }),
              "cannot run 'no-such-program': No such file or directory");
    const Launch misplaced{.argv = {"gcc"}, .directory = "/no/such/folder"};
    EXPECT_EQ(testing::error_of([&] { (void)capture_output(misplaced); }),
              "cannot run 'gcc': No such file or directory");
}

TEST(Process, IsHiddenFromWaitAndSurvivesAnIgnoredSignal) {
    const auto before = std::signal(SIGCHLD, SIG_IGN);
    EXPECT_EQ(capture_output({.argv = {"sh", "-c", "exit 5"}}).status, 5);
    static_cast<void>(std::signal(SIGCHLD, before));
    ChildProcess child({.argv = {"true"}});
    EXPECT_EQ(::wait(nullptr), -1);
    EXPECT_EQ(child.wait().status, 0);
}

TEST(Process, InheritsOnlyTheDescriptorsThatItIsGiven) {
    const Descriptor open(::dup2(STDERR_FILENO, 77));
    const Strings probe = {"test", "-e", "/proc/self/fd/77"};
    EXPECT_EQ(capture_output({.argv = probe}).status, 1);
    EXPECT_EQ(capture_output({.argv = probe, .inherited = {77}}).status, 0);
    EXPECT_EQ(capture_output({.argv = probe, .inherits_all = true}).status, 0);
}

TEST(Cores, ReadsBothKindsOfQuota) {
    const testing::Scratch scratch;
    scratch.write("unified/cpu.max", "150000 100000\n");
    scratch.write("free/cpu.max", "max 100000\n");
    scratch.write("first/cpu.cfs_quota_us", "300000\n");
    scratch.write("first/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(cgroup_core_quota("unified"), 2U);
    EXPECT_EQ(cgroup_core_quota("first"), 3U);
    EXPECT_FALSE(cgroup_core_quota("free"));
}

TEST(ParallelFor, VisitsEachIndexAndRethrowsTheFirstFailure) {
    std::atomic<std::size_t> sum = 0;
    parallel_for(1000, 1, [&](std::size_t index) { sum += index; });
    EXPECT_EQ(sum, 499500U);
    const auto fail_late = [](std::size_t index) {
        if (index >= 10) {
            throw Error(ErrorKind::file, std::to_string(index));
        }
    };
    EXPECT_EQ(testing::error_of([&] { parallel_for(1000, 1, fail_late); }), "10");
}

}  // namespace pyext::os
