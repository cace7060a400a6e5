#include "project/options/option_parser.hpp"

#include <gmock/gmock.h>

#include "project/options/option_help.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

OptionTable sample_table() {
    return {.rows = {{"force", "f", "again"},
                     {"format=", {}, ""},
                     {"parallel=", "j", ""},
                     {"keep-temp", "k", ""},
                     {"no-keep", {}, ""},
                     {"jobs=", {}, ""}},
            .aliases = {{"jobs", "parallel"}},
            .opposites = {{"no-keep", "keep-temp"}}};
}

std::string option_error(const Strings& arguments, const OptionTable& table = sample_table()) {
    return testing::error_of([&] { return parse_options(table, arguments); });
}

TEST(OptionParser, ReadsEverySpellingUpToTheFirstCommand) {
    const auto parsed =
        parse_options(sample_table(), {"-fj4", "--form", "-x", "--par=", "-k", "next", "--force"});
    EXPECT_EQ(parsed.used, 5U);
    EXPECT_THAT(parsed.settings,
                ElementsAre(OptionSetting{"force", 1, true}, OptionSetting{"parallel", "4"},
                            OptionSetting{"format", "-x"}, OptionSetting{"parallel", ""},
                            OptionSetting{"keep-temp", 1}));
}

TEST(OptionParser, ResolvesAliasesAndOpposites) {
    EXPECT_THAT(parse_options(sample_table(), {"--jobs", "2", "--no-keep"}).settings,
                ElementsAre(OptionSetting{"parallel", "2"}, OptionSetting{"keep-temp", 0}));
}

TEST(OptionParser, ConsumesTwoDashesButNotOne) {
    EXPECT_EQ(parse_options(sample_table(), {"--", "--force"}).used, 1U);
    EXPECT_EQ(parse_options(sample_table(), {"-", "--force"}).used, 0U);
}

TEST(OptionParser, ExplainsBadArguments) {
    EXPECT_EQ(option_error({"--for"}), "--for could be --force or --format");
    EXPECT_EQ(option_error({"--froce"}), "unknown option --froce; did you mean '--force'?");
    EXPECT_EQ(option_error({"-fz"}), "unknown option -z");
    EXPECT_EQ(option_error({"--force=1"}), "--force takes no value");
    EXPECT_EQ(option_error({"-j"}), "--parallel needs a value");
}

TEST(OptionParser, RefusesBadTables) {
    const auto with_row = [](const OptionRow& row) { return option_error({}, {{row}, {}, {}}); };
    EXPECT_THAT(with_row({"with_gui", {}, ""}), HasSubstr("'with_gui' cannot name an option"));
    EXPECT_THAT(with_row({"=", {}, ""}), HasSubstr("cannot name an option"));
    EXPECT_THAT(with_row({"gui", "", ""}), HasSubstr("must be one character"));
    EXPECT_THAT(testing::error_of([] { check_aliases(sample_table().rows, {{"force", "gone"}}); }),
                HasSubstr("there is no option 'gone'"));
}

TEST(OptionHelp, WrapsByCharactersAtSpacesAndDashes) {
    EXPECT_THAT(wrap_text("short\tone", 20), ElementsAre("short\tone"));
    EXPECT_THAT(wrap_text("éééé well-known\nabcdefghijkl", 10),
                ElementsAre("éééé well-", "known", "abcdefghij", "kl"));
    EXPECT_THAT(wrap_text("ab", 0), ElementsAre("a", "b"));
}

TEST(OptionHelp, AlignsTheHelpColumn) {
    EXPECT_THAT(describe_options({{"force", "f", "again"}, {"to=", {}, "where"}, {"bare", {}, ""}}),
                ElementsAre("  --force (-f)  again", "  --to          where", "  --bare"));
}

}  // namespace
}  // namespace pyext::project
