#include <gmock/gmock.h>

#include "audit/rules/checks.hpp"
#include "audit/rules/deprecations.hpp"
#include "audit/rules/programs.hpp"

namespace pyext::audit {
namespace {

TEST(Programs, AreKnownByNameAndSubcommand) {
    EXPECT_EQ(purpose_of("x86_64-linux-gnu-gcc-12", {}), Purpose::compiler);
    EXPECT_EQ(purpose_of("pg_config", {}), Purpose::tool);
    EXPECT_EQ(purpose_of("git", {"git", "describe"}), Purpose::tool);
    EXPECT_EQ(purpose_of("git", {"git", "clone", "x"}), Purpose::network);
    EXPECT_EQ(purpose_of("python3", {"python3", "-m", "pip", "install", "x"}), Purpose::installer);
    EXPECT_EQ(purpose_of("python3", {"python3", "setup.py", "install"}), Purpose::wrapper);
    EXPECT_EQ(purpose_of("whoami", {}), Purpose::unknown);
}

TEST(Programs, AreFoundInAShellsText) {
    EXPECT_EQ(
        commands_in_shell({"/bin/sh", "-c", "A=1 one 'x; y' 2>&1 | two \"$(three)\" && exec four"}),
        (std::vector<Strings>{{"one", "x; y", "2>&1"}, {"two", "$"}, {"three"}, {"four"}}));
    EXPECT_THAT(commands_in_shell({"python", "-c", "one"}), ::testing::IsEmpty());
}

TEST(Credentials, AreWholeStepsOfAPath) {
    EXPECT_TRUE(holds_credentials("/home/a/.ssh"));
    EXPECT_TRUE(holds_credentials("/home/a/.config/gcloud/credentials.db"));
    EXPECT_TRUE(holds_credentials("/etc/shadow"));
    EXPECT_FALSE(holds_credentials("/home/a/.sshrc.example"));
    EXPECT_FALSE(holds_credentials("/home/a/.config/ghc"));
}

TEST(Placeholders, AreNames) {
    for (const char* const text : {"@VERSION@", "1.${minor}", "{{ version }}"}) {
        EXPECT_TRUE(has_placeholder(text)) << text;
    }
    for (const char* const text :
         {"a@b.org, c@d.org", "${ORIGIN}/lib", "x @ git+ssh://git@host/x"}) {
        EXPECT_FALSE(has_placeholder(text)) << text;
    }
}

TEST(Deprecations, TakeTheNearestRow) {
    EXPECT_EQ(find_deprecation("distutils.version.LooseVersion")->name, "distutils.version");
    EXPECT_EQ(find_deprecation("distutils.util")->name, "distutils");
    EXPECT_EQ(find_deprecation("importlib"), nullptr);
}

TEST(Findings, OfOneLineAreGatheredPastALimit) {
    Findings findings({"setup.py", 1});
    for (int number = 0; number < 1000; ++number) {
        findings.add("file/home-read", {}, std::to_string(number), "reads");
    }
    findings.add("file/credentials", {}, "key", "reads");
    const std::vector<Finding> merged = findings.merged();
    EXPECT_EQ(merged.size(), 26U);
    EXPECT_EQ(merged.front().subject, "key");
    EXPECT_EQ(merged.back().message, "reads, and 975 more of the kind");
}

TEST(Findings, FromReadingYieldOnlyToAsGraveAnObservation) {
    Findings findings({});
    findings.add("process/run", {{"setup.py", 5}, Route::direct}, "git", "");
    findings.add("process/run", {{"setup.py", 4, 6}, Route::reading}, "?", "");
    findings.add("process/privileged", {{"setup.py", 4, 6}, Route::reading}, "sudo", "");
    EXPECT_THAT(findings.merged(),
                ::testing::ElementsAre(::testing::Field(&Finding::subject, "sudo"),
                                       ::testing::Field(&Finding::subject, "git")));
}

}  // namespace
}  // namespace pyext::audit
