#include "os/text.hpp"

#include <gtest/gtest.h>

#include "os/error.hpp"

namespace pyext::text {

TEST(Text, StripsAndSplitsAtUnicodeSpace) {
    EXPECT_EQ(strip("\u00a0\t a b\u2003\n"), "a b");
    EXPECT_EQ(strip("à"), "à");  // Ends in the same byte as a no-break space.
    EXPECT_EQ(strip("--a-", "-"), "a");
    EXPECT_EQ(split(" a\u3000b\x1f c "), (Strings{"a", "b", "c"}));
    EXPECT_EQ(split("a,,b,", ","), (Strings{"a", "", "b", ""}));
}

TEST(Text, SplitsLinesLikePython) {
    EXPECT_EQ(splitlines("a\r\nb\rc\u2028d\n\n"), (Strings{"a", "b", "c", "d", ""}));
    EXPECT_TRUE(splitlines("").empty());
}

TEST(Text, ReplacesAndPartitions) {
    EXPECT_EQ(replace("aaa", "aa", "b"), "ba");
    EXPECT_EQ(partition("a=b=c", "=").after, "b=c");
    EXPECT_EQ(rpartition("abc", "=").after, "abc");
    EXPECT_EQ(join({"", "a"}, ","), ",a");
}

TEST(Text, ReadsOnlyWholeIntegers) {
    EXPECT_EQ(to_integer("-12"), -12);
    EXPECT_FALSE(to_integer("12x"));
    EXPECT_FALSE(to_integer(""));
    EXPECT_FALSE(to_integer("99999999999999999999"));
}

TEST(Text, RecognisesUtf8) {
    EXPECT_TRUE(is_utf8("aé€\U0001f600"));
    for (const char* bad : {"\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\x80"}) {
        EXPECT_FALSE(is_utf8(bad)) << printable(bad);
    }
}

TEST(Text, TidiesWhatEditorsSave) { EXPECT_EQ(tidy_text("\ufeffa\r\nb\rc\n"), "a\nb\nc\n"); }

TEST(Text, EscapesForTerminals) {
    EXPECT_EQ(printable("é\x1b[2J\n\xff\u009b"), "é\\x1b[2J\\n\\xff\\xc2\\x9b");
    EXPECT_EQ(display_command({"gcc", "-D X", "", "it's"}), R"(gcc '-D X' '' 'it'\''s')");
}

TEST(Text, SuggestsOnlyCloseWords) {
    EXPECT_EQ(nearest("biuld", {"audit", "build"}), "build");
    EXPECT_FALSE(nearest("frobnicate", {"audit", "build"}));
}

TEST(Error, SaysWhereWhatAndHow) {
    const Error error =
        Error(ErrorKind::option, "bad value").at("setup.cfg", 3).with_hint("fix it");
    EXPECT_STREQ(error.what(), "setup.cfg:3: bad value\n  hint: fix it");
}

}  // namespace pyext::text
