#include "exec/executor.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <thread>

#include "os/log.hpp"
#include "support/scratch.hpp"

namespace pyext::exec {
namespace {

/// With a real compiler, so that the sanitizers see guesses, jobs and the cache at work together.
class Executing : public ::testing::Test {
protected:
    void SetUp() override {
        log::set_threshold(log::Level::warning);
        Context here = Context::current();
        here.package_folder = path::join(path::dirname(os::own_executable()), "lib/pyext");
        ASSERT_TRUE(os::is_file(path::join(here.package_folder, logger_name)));
        context = executor.prepare(std::move(here));
    }
    void TearDown() override { executor.finish(); }

    std::optional<Failure> run(const std::vector<Strings>& commands) {
        Cancel cancel;
        return executor.run(commands, context, cancel);
    }

    testing::Scratch scratch;
    settings::Settings settings{os::Environment{{"PYEXT_JOBS", "4"}, {"PYEXT_CACHE_DIR", "cache"}}};
    Executor executor{settings, store::open_cache(settings)};
    std::shared_ptr<const Context> context;
};

TEST_F(Executing, ThreadsGetRightResultsWhateverWasGuessed) {
    std::vector<std::vector<Strings>> groups;
    for (int number = 0; number < 6; ++number) {
        const std::string name = fmt::format("m{}", number);
        scratch.write(name + ".c", "#include \"text.h\"\nconst char* text = TEXT;");
        groups.push_back({{"cc", "-fPIC", "-c", name + ".c", "-o", name + ".o"},
                          {"cc", "-shared", name + ".o", "-o", name + ".so"}});
    }
    scratch.write("text.h", "#define TEXT \"guessed\"");
    executor.expect(groups, context);
    ASSERT_FALSE(run({groups.front().front()}));
    scratch.write("text.h", "#define TEXT \"correct\"");
    {
        std::vector<std::jthread> threads;
        threads.reserve(groups.size());
        for (const std::vector<Strings>& group : groups) {
            threads.emplace_back(
                [&] { EXPECT_FALSE(run({group.front()}) || run({group.back()})); });
        }
    }
    for (const std::vector<Strings>& group : groups) {
        EXPECT_TRUE(text::contains(os::read_file(group.back().back()), "correct"));
    }
}

TEST_F(Executing, ReportsTheFirstFailureInOrder) {
    scratch.write("slow.cpp", "#include <string>\nmistake");
    scratch.write("quick.c", "#error");
    const Strings slow = {"cc", "-c", "slow.cpp", "-o", "slow.o"};
    EXPECT_EQ(run({slow, {"cc", "-c", "quick.c", "-o", "quick.o"}}).value().argv, slow);
    EXPECT_EQ(run({{"sh", "-c", "exit 3"}, {"sh", "-c", "exit 4"}}).value().status, 3);
    EXPECT_EQ(run({{"no-such-program"}}).value().status, std::nullopt);
    EXPECT_TRUE(text::contains(run({{"sh", "-c", "kill -SEGV $$"}}).value().message, "signal 11"));
}

TEST_F(Executing, CancellingStopsTheChildren) {
    Cancel cancel;
    const std::jthread canceller([&] {
        while (!os::exists("started")) {
            std::this_thread::sleep_for(cancel_tick);
        }
        cancel.request();
    });
    const Strings stuck = {"sh", "-c", ": > started; exec sleep 600"};
    EXPECT_EQ(testing::error_of([&] { return executor.run({stuck, stuck}, context, cancel); }),
              "interrupted");
}

}  // namespace
}  // namespace pyext::exec
