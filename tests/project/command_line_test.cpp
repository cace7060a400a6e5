#include "project/options/command_line.hpp"

#include <gmock/gmock.h>

#include "project/setup_cfg/aliases.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(CommandLine, SuggestsACommandForADashedName) {
    EXPECT_THAT(testing::error_of([] { check_command_name("bdist-wheel"); }),
                HasSubstr("did you mean 'bdist_wheel'?"));
    EXPECT_NE(testing::error_of([] { check_command_name(""); }), "");
    EXPECT_EQ(testing::error_of([] { check_command_name("my_step2"); }), "");
}

TEST(CommandLine, HonoursNoUserCfgOnlyBeforeACommand) {
    EXPECT_FALSE(wants_user_config({"-q", "--no-user-cfg", "build"}));
    EXPECT_TRUE(wants_user_config({"build", "--no-user-cfg"}));
}

TEST(CommandLine, SplitsListsAndItems) {
    EXPECT_THAT(split_list("a,  b\tc ,d"), ElementsAre("a", "b", "c", "", "d"));
    EXPECT_THAT(split_items(" one two ,,\nthree\n"), ElementsAre("one two", "three"));
}

TEST(Aliases, SplitLikeAShell) {
    EXPECT_THAT(split_alias("x", "build -b 'a b'\"\\\"\"\\ c '' # note\n sdist"),
                ElementsAre("build", "-b", "a b\" c", "", "sdist"));
}

TEST(Aliases, MustBeWholeAndNotEmpty) {
    EXPECT_EQ(testing::error_of([] { return split_alias("x", "# no"); }), "the alias 'x' is empty");
    EXPECT_THAT(testing::error_of([] { return split_alias("x", "a 'b"); }),
                HasSubstr("never closed"));
}

TEST(Aliases, QuotedWordsComeBackUnchanged) {
    for (const std::string word : {"plain", "", "a b", "it's", "#", "\\\"", "$HOME"}) {
        EXPECT_THAT(split_alias("x", quote_word(word)), ElementsAre(word));
    }
}

}  // namespace
}  // namespace pyext::project
