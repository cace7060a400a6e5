#include "project/config/ini.hpp"

#include <gmock/gmock.h>

#include "os/text.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Strings ini_entries(std::string_view source, const IniDialect& dialect = {}) {
    Strings entries;
    for (const IniSection& section : parse_ini(source, "f", dialect)) {
        for (const IniOption& option : section.options) {
            entries.push_back(section.name + "|" + option.key + "|" + option.value);
        }
    }
    return entries;
}

std::string ini_error(std::string_view source) {
    return testing::error_of([&] { ini_entries(source); });
}

TEST(Ini, JoinsIndentedLinesAndSkipsComments) {
    EXPECT_THAT(ini_entries("\xef\xbb\xbf[s] ; why\r\nKey : a = b # kept\r\nlist =\r\n\tx "
                            "\r\n\r\n# c\r\n  [y]\r\n\r\n"),
                ElementsAre("s|Key|a = b # kept", "s|list|\nx\n\n[y]"));
}

TEST(Ini, AppliesDefaultsAndReferences) {
    const char* const source = "[s]\nA = %(b)s 5%%\n[DEFAULT]\nb = %(c)s!\nc = 1\n";
    EXPECT_THAT(ini_entries(source, {}), ElementsAre("s|A|1! 5%", "s|b|1!", "s|c|1"));
    EXPECT_THAT(ini_entries(source, {.resolve = false}),
                ElementsAre("s|A|%(b)s 5%%", "DEFAULT|b|%(c)s!", "DEFAULT|c|1"));
}

TEST(Ini, NamesTheLineOfEachFault) {
    EXPECT_EQ(ini_error("\nk = v"), "f:2: 'k = v' comes before any [section] header");
    EXPECT_EQ(ini_error("[s]\n[s]"), "f:2: the section [s] already began on line 1");
    EXPECT_EQ(ini_error("[s]\nk=1\nk=2"), "f:3: 'k' is already set in [s] on line 2");
    EXPECT_THAT(ini_error("[s]\nk =\nitem"), HasSubstr("f:3: 'item' is neither"));
    EXPECT_THAT(ini_error("[s]\nk = 5% off"), HasSubstr("f:2: a '%' must start"));
    EXPECT_THAT(ini_error("[s]\nk = %(k)s"), HasSubstr("f:2: '%(k)s' leads through more than 10"));
}

TEST(Ini, StopsReferencesThatMultiply) {
    std::string source = "[s]\nk0 = x\n";
    for (int level = 1; level < 10; ++level) {
        source += "k" + std::to_string(level) + " = ";
        for (int copy = 0; copy < 50; ++copy) {
            source += "%(k" + std::to_string(level - 1) + ")s";
        }
        source += "\n";
    }
    EXPECT_THAT(ini_error(source), HasSubstr("expand to more than 4 MiB"));
}

TEST(Ini, NamesTheLineThatIsNotUtf8) {
    const testing::Scratch scratch;
    scratch.write("setup.cfg", "[metadata]\nauthor = Jos\xe9\nx = 1\n");
    EXPECT_THAT(testing::error_of([] { return read_ini("setup.cfg"); }),
                HasSubstr("setup.cfg:2: the text is not UTF-8"));
}

}  // namespace
}  // namespace pyext::project
