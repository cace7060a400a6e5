#include "driver/attempts.hpp"

#include <gmock/gmock.h>

#include "os/error.hpp"

namespace pyext::driver {
namespace {

using repair::Applied;
using repair::Evidence;
using repair::Id;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr repair::Policy for_an_sdist{.may_repair = true, .python = 14};

Attempt failure(const std::vector<Evidence>& evidence, os::Ending ending = {1}) {
    std::vector<ipc::Entry> entries;
    entries.reserve(evidence.size());
    for (const Evidence& seen : evidence) {
        entries.push_back({ipc::Topic::evidence, seen.fields()});
    }
    return {ending, ipc::Entries(entries)};
}

Evidence raised(const std::string& text) { return {Evidence::Kind::exception, "setup.py:1", text}; }
Evidence old_collections() { return raised("module 'collections' has no attribute 'Mapping'"); }

Attempt request_for(const Strings& requirements) {
    return {{1}, ipc::Entries({{ipc::Topic::needed, requirements}})};
}

/// Gives what `answer` says, and remembers the plans.
class FakeRunner final : public Runner {
public:
    explicit FakeRunner(std::function<Attempt(std::size_t)> answer) : answer_(std::move(answer)) {}
    /// After these, it succeeds.
    explicit FakeRunner(const std::vector<Attempt>& attempts)
        : FakeRunner(
              [=](std::size_t at) { return at < attempts.size() ? attempts[at] : Attempt{}; }) {}

    Attempt run(const Plan& plan) override {
        plans.push_back(plan);
        return answer_(plans.size() - 1);
    }

    Outcome drive(repair::Policy policy = for_an_sdist, bool can_install = false, Plan first = {}) {
        return run_attempts(*this, std::move(first), policy, can_install,
                            [&](const std::string& line) { said.push_back(line); });
    }

    std::vector<Plan> plans;
    Strings said;

private:
    std::function<Attempt(std::size_t)> answer_;
};

TEST(Attempts, ASuccessIsLeftAlone) {
    FakeRunner runner({failure({old_collections()}, {0})});
    EXPECT_THAT(runner.drive().plan.repairs, IsEmpty());
    EXPECT_EQ(runner.plans.size(), 1);
}

Attempt loss_of(const std::string& modules, Id repair) {
    return failure({{Evidence::Kind::command, "m.c", "", {{repair, "m.c"}}},
                    {Evidence::Kind::lost, "", modules}});
}

TEST(Attempts, ARepairThatSpoilsTheWheelIsTakenBack) {
    FakeRunner runner({loss_of("a", Id::c23), failure({{Evidence::Kind::refused, "", "crashes"}})});
    const Outcome outcome = runner.drive();
    EXPECT_EQ(outcome.attempts.size(), 3);
    EXPECT_THAT(outcome.plan.repairs, IsEmpty());
    EXPECT_TRUE(outcome.plan.accepts_losses);
}

TEST(Attempts, TheRepairsThatBroughtAModuleBackAreKept) {
    FakeRunner runner({loss_of("a\nb", Id::c23), loss_of("b", Id::old_c), loss_of("a", Id::old_c)});
    EXPECT_THAT(runner.drive().plan.repairs, ElementsAre(Applied{Id::c23, "m.c"}));
}

TEST(Attempts, RepairsAddUpAndAreAnnouncedOnce) {
    FakeRunner runner({failure({old_collections()}), failure({raised("No module named 'imp'")})});
    EXPECT_EQ(runner.drive().attempts.back().ending.status, 0);
    EXPECT_THAT(runner.plans.back().repairs,
                ElementsAre(Applied{Id::collections}, Applied{Id::removed_module, "imp"}));
    EXPECT_THAT(runner.said, ElementsAre(HasSubstr("collections"), HasSubstr("removed-module")));
}

TEST(Attempts, ARepairThatDoesNotHelpIsNotTriedAgain) {
    FakeRunner runner([](std::size_t) { return failure({old_collections()}); });
    EXPECT_EQ(runner.drive().verdict.closing.at(0), "no repair helps");
    EXPECT_EQ(runner.plans.size(), 2);
}

TEST(Attempts, AreBounded) {
    FakeRunner runner([](std::size_t at) {
        return failure({{.kind = Evidence::Kind::suggested,
                         .repairs = {{Id::setuptools_names, std::to_string(at)}}}});
    });
    EXPECT_EQ(runner.drive().attempts.size(), most_repaired_attempts);
}

TEST(Attempts, ACheckoutIsOnlyToldOfTheRepair) {
    FakeRunner runner({failure({old_collections()})});
    EXPECT_THAT(runner.drive({.python = 14}).verdict.closing, ElementsAre(HasSubstr("--repair")));
    EXPECT_EQ(runner.plans.size(), 1);
}

TEST(Attempts, NoneFollowsASignal) {
    for (const os::Ending ending : {os::Ending{1, SIGINT}, {130}, {-SIGKILL}, {1, SIGTERM}}) {
        FakeRunner runner({failure({old_collections()}, ending)});
        EXPECT_THAT(runner.drive().verdict.closing, IsEmpty());
        EXPECT_EQ(runner.plans.size(), 1);
    }
}

TEST(Attempts, AnIsolatedBuildGetsWhatItAsksFor) {
    FakeRunner runner(
        {request_for({"b"}), request_for({"a"}),
         failure({raised("No module named 'Cython'"), {Evidence::Kind::old_cython}})});
    const Outcome outcome = runner.drive(for_an_sdist, true);
    EXPECT_THAT(runner.plans.back().requirements, ElementsAre("Cython", "a", "b"));
    EXPECT_TRUE(repair::has(outcome.plan.repairs, Id::cython_0_29));
}

TEST(Attempts, AskingForEverEndsWithAnError) {
    FakeRunner runner([](std::size_t at) { return request_for({"p" + std::to_string(at)}); });
    EXPECT_THROW(static_cast<void>(runner.drive(for_an_sdist, true)), Error);
    EXPECT_EQ(runner.plans.size(), most_environments);
}

TEST(Attempts, ARequirementIsLeftToWhoeverCanInstallIt) {
    const Attempt lacks_numpy = failure({raised("No module named 'numpy'")});
    FakeRunner runner({lacks_numpy});
    EXPECT_THAT(runner.drive().wanting, ElementsAre(Applied{Id::requirement, "numpy"}));
    EXPECT_EQ(runner.plans.size(), 1);

    FakeRunner prepared({lacks_numpy});
    EXPECT_THAT(prepared.drive(for_an_sdist, false, {.precautions = {"numpy"}}).wanting, IsEmpty());
    EXPECT_EQ(prepared.plans.size(), 2);
}

}  // namespace
}  // namespace pyext::driver
