#include <gmock/gmock.h>

#include <csignal>
#include <future>

#include "exec/executor.hpp"
#include "fake_runner.hpp"
#include "os/log.hpp"
#include "support/scratch.hpp"

namespace pyext::exec {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

class Scheduling : public ::testing::Test {
protected:
    void start(unsigned slots) {
        log::set_threshold(log::Level::error);
        scratch.write("config.h", "first");
        const settings::Settings settings(
            {{"PYEXT_JOBS", std::to_string(slots)}, {"PYEXT_CACHE_DIR", "cache"}});
        auto fake = std::make_unique<testing::FakeRunner>();
        runner = fake.get();
        executor.emplace(settings, store::open_cache(settings), std::move(fake));
        context = executor->prepare(Context::current());
    }
    void TearDown() override { executor->finish(); }

    /// A larger source is taken to be a longer compile.
    Strings compile(const std::string& name, std::size_t size = 1,
                    const std::string& flag = "-O2") {
        if (!os::exists(name + ".c")) {
            scratch.write(name + ".c", std::string(size, ';'));
        }
        return {"cc", flag, "-c", name + ".c", "-o", name + ".o"};
    }
    std::optional<Failure> run(const std::vector<Strings>& commands) {
        Cancel cancel;
        return executor->run(commands, context, cancel);
    }
    auto run_aside(const std::vector<Strings>& commands) {
        return std::async(std::launch::async, [this, commands] { return run(commands); });
    }

    testing::Scratch scratch;
    testing::FakeRunner* runner = nullptr;
    std::optional<Executor> executor;
    std::shared_ptr<const Context> context;
};

TEST_F(Scheduling, TheLongestStartFirst) {
    start(2);
    runner->hold("b.c");
    runner->hold("c.c");
    auto outcome = run_aside({compile("a", 10), compile("b", 1000), compile("c", 9000)});
    runner->await("b.c");
    runner->await("c.c");
    EXPECT_EQ(runner->count("a.c"), 0);
    runner->release("b.c");
    runner->release("c.c");
    EXPECT_FALSE(outcome.get());
}

TEST_F(Scheduling, ModulesGoInOrderAndAFailureStopsTheRest) {
    start(4);
    runner->end_with("b.c", {1});
    const auto failure =
        run({compile("a", 10, "-fmodules-ts"), compile("b", 1000), compile("c", 9000)});
    EXPECT_EQ(failure.value().status, 1);
    EXPECT_THAT(runner->events(), ElementsAre("a.c", "ended a.c", "b.c", "ended b.c"));
}

TEST_F(Scheduling, WhatCannotBeCachedIsSkippedWhileItIsUpToDate) {
    start(1);
    Context building = Context::current();
    building.depends = {"extra.txt"};
    context = executor->prepare(building);
    const auto runs_after = [&](const char* file) {
        scratch.write(file, "edited");
        EXPECT_FALSE(run({compile("a", 1, "--coverage")}));
        return runner->count("a.c");
    };
    EXPECT_EQ(runs_after("unrelated"), 1);
    EXPECT_EQ(runs_after("another"), 1);
    EXPECT_EQ(runs_after("extra.txt"), 2);
    EXPECT_EQ(runs_after("config.h"), 3);
    EXPECT_EQ(runs_after("a.c"), 4);
    EXPECT_EQ(runs_after("a.o"), 5);
}

TEST_F(Scheduling, AResultIsReusedUntilADependencyChanges) {
    start(1);
    EXPECT_FALSE(run({compile("a")}) || run({compile("a")}));
    EXPECT_EQ(runner->count("a.c"), 1);
    scratch.write("config.h", "second");
    EXPECT_FALSE(run({compile("a")}));
    EXPECT_THAT(os::read_file("a.o"), EndsWith("second"));
}

TEST_F(Scheduling, ACompileKilledBesideAnotherIsRepeatedAlone) {
    start(2);
    runner->hold("a.c");
    runner->hold("b.c");
    runner->end_with("a.c", {-SIGKILL});
    auto outcome = run_aside({compile("a"), compile("b")});
    runner->await("a.c");
    runner->await("b.c");
    runner->release("a.c");
    runner->await("ended a.c");
    runner->release("b.c");
    EXPECT_FALSE(outcome.get());
    const Strings events = runner->events();
    EXPECT_THAT(Strings(events.end() - 3, events.end()),
                ElementsAre("ended b.c", "a.c", "ended a.c"));
    EXPECT_EQ(executor->slots(), 1);
}

TEST_F(Scheduling, ACompileKilledAloneFails) {
    start(2);
    runner->end_with("a.c", {-SIGKILL});
    EXPECT_TRUE(run({compile("a")}).value().was_killed);
    EXPECT_EQ(runner->count("a.c"), 1);
}

TEST_F(Scheduling, AGuessShowsNothingUntilItIsAskedFor) {
    start(2);
    executor->expect({{compile("a")}}, context);
    runner->await("ended guess a.c");
    EXPECT_FALSE(os::exists("a.o"));
    EXPECT_FALSE(run({compile("a")}));
    EXPECT_EQ(os::read_file("a.o"), "cc -O2 -c a.c -o a.o first");
    EXPECT_EQ(runner->count("a.c"), 0);
}

TEST_F(Scheduling, ARunningGuessWhoseInputChangedIsCancelled) {
    start(2);
    runner->hold("a.c");
    executor->expect({{compile("a")}}, context);
    runner->await("guess a.c");
    scratch.write("config.h", "second");
    auto outcome = run_aside({compile("a")});
    runner->await("cancelled guess a.c");
    runner->release("a.c");
    EXPECT_FALSE(outcome.get());
    EXPECT_THAT(os::read_file("a.o"), EndsWith("second"));
}

TEST_F(Scheduling, AFlagThatTheScriptAddsIsLearntForTheRest) {
    start(2);
    runner->hold("b.c");
    executor->expect({{compile("a")}, {compile("b", 9000)}}, context);
    runner->await("guess b.c");
    EXPECT_FALSE(run({compile("a", 1, "-O3")}));
    runner->await("cancelled guess b.c");
    runner->release("b.c");
    runner->await("ended guess b.c");
    EXPECT_FALSE(run({compile("b", 1, "-O3")}));
    EXPECT_EQ(runner->count("b.c"), 0);
    EXPECT_EQ(os::read_file("b.o"), "cc -O3 -c b.c -o b.o first");
}

TEST_F(Scheduling, AGuessMakesRoomForWhatWasNotPredicted) {
    start(2);
    for (const char* label : {"a.c", "x.c", "y.c"}) {
        runner->hold(label);
    }
    executor->expect({{compile("a")}}, context);
    runner->await("guess a.c");
    auto outcome = run_aside({compile("x"), compile("y")});
    runner->await("x.c");
    runner->await("y.c");
    EXPECT_EQ(runner->count("cancelled guess a.c"), 1);
    runner->release("x.c");
    runner->release("y.c");
    EXPECT_FALSE(outcome.get());
}

TEST_F(Scheduling, OneSlotLeavesNoRoomForGuesses) {
    start(1);
    executor->expect({{compile("a")}, {compile("b")}}, context);
    EXPECT_FALSE(run({compile("a")}));
    EXPECT_THAT(runner->events(), ElementsAre("a.c", "ended a.c"));
}

}  // namespace
}  // namespace pyext::exec
