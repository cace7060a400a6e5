#include "cli/arguments.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace pyext::cli {

class CommandLine : public ::testing::Test {
protected:
    static Arguments parse(const Strings& words, OptionPlace place = OptionPlace::before_operands) {
        return parse_arguments(words, {{"format", "NAME", ""}, {"quick", "", ""}}, place);
    }

    static std::string complaint(const Strings& words) {
        return testing::error_of([&] { parse(words); });
    }
};

TEST_F(CommandLine, LeavesTheScriptsOptionsAlone) {
    const Arguments parsed = parse({"-j3", "--no-cache", "setup.py", "-j", "9", "--", "--quick"});
    EXPECT_EQ(parsed.operands, (Strings{"setup.py", "-j", "9", "--", "--quick"}));
    EXPECT_EQ(parsed.settings.jobs, 3U);
    EXPECT_TRUE(parsed.settings.no_cache);
}

TEST_F(CommandLine, MixesOptionsWithOperandsWhenAsked) {
    const Arguments parsed = parse({"a", "--format", "json", "--", "--b"}, OptionPlace::anywhere);
    EXPECT_EQ(parsed.operands, (Strings{"a", "--b"}));
    EXPECT_EQ(parsed.value("format"), "json");
}

TEST_F(CommandLine, TakesAChoiceOnlyAfterAnEqualsSign) {
    EXPECT_EQ(parse({"--sandbox", "landlock"}).operands, Strings{"landlock"});
    EXPECT_EQ(parse({"--sandbox=landlock"}).settings.sandbox.word,
              settings::SandboxBackend::landlock);
}

TEST_F(CommandLine, CollectsRepeatedPathsAsAbsolute) {
    const Arguments parsed = parse({"--allow-read", "/a", "--allow-read=b"});
    EXPECT_EQ(parsed.settings.allow_read, (Strings{"/a", path::absolute("b")}));
}

TEST_F(CommandLine, DropsNoValueThatIsGivenTwice) {
    using ::testing::StartsWith;
    EXPECT_EQ(parse({"-j2", "--jobs=2", "--quick", "--quick"}).settings.jobs, 2U);
    EXPECT_THAT(complaint({"-j2", "--jobs=3"}), StartsWith("--jobs was given twice"));
    const Arguments parsed = parse({"--format=a", "--format=b"});
    EXPECT_EQ(parsed.values("format"), (Strings{"a", "b"}));
    EXPECT_THAT(testing::error_of([&] { static_cast<void>(parsed.value("format")); }),
                StartsWith("--format was given twice"));
}

TEST_F(CommandLine, ExplainsMistakes) {
    EXPECT_EQ(complaint({"--no-cach"}),
              "unknown option '--no-cach'\n  hint: did you mean --no-cache?");
    EXPECT_EQ(complaint({"-j0"}),
              "--jobs (or PYEXT_JOBS) must be a whole number, 1 or more, not '0'");
    EXPECT_EQ(complaint({"--format"}), "--format needs NAME");
    EXPECT_EQ(complaint({"--quick=1"}), "--quick takes no value");
}

}  // namespace pyext::cli
