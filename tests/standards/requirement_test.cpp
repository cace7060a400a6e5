#include "standards/requirement.hpp"

#include <gmock/gmock.h>

#include "standards/repair.hpp"
#include "support/scratch.hpp"

namespace pyext::standards {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;

TEST(Requirement, HasTheTextThatMetadataGets) {
    EXPECT_EQ(Requirement::parse(" A_b [y, x] ( >=1 , <2 );os.name=='posix'").str(),
              R"(A_b[x,y]<2,>=1; os_name == "posix")");
    EXPECT_EQ(Requirement::parse("a@git+https://h/p;x ;extra=='A_b'").str(),
              R"(a @ git+https://h/p;x ; extra == "a-b")");
    EXPECT_EQ(Requirement::parse("A_b>=1").key(), "a-b>=1");
}

TEST(Requirement, SaysWhereItStoppedMakingSense) {
    EXPECT_EQ(error_of([] { Requirement::parse("a[x y]"); }),
              "invalid requirement 'a[x y]': expected a comma or a closing bracket at 'y]'");
    EXPECT_THAT(error_of([] { Requirement::parse("-e ."); }), HasSubstr("expected a project name"));
    EXPECT_THAT(error_of([] { Requirement::parse("a @ u\nName: b"); }),
                HasSubstr("at '\\nName: b'"));
}

TEST(Requirement, RefusesAnEndlessText) {
    EXPECT_THAT(error_of([] { Requirement::parse(std::string(100'000, 'a')); }),
                HasSubstr("longer than 64 KiB"));
}

TEST(RequirementLines, DropCommentsAndJoinContinuations) {
    EXPECT_THAT(requirement_lines({"# all\r\n a >= 1 # why\r\n\r\nb \\\n  <2", "c @ u#egg=c"}),
                ElementsAre("a >= 1", "b<2", "c @ u#egg=c"));
}

TEST(Marker, KeepsOnlyTheParenthesesOfGroups) {
    EXPECT_EQ(Marker::parse("((os_name=='a')) and ((os_name=='b' or os_name=='c\"'))").str(),
              R"(os_name == "a" and (os_name == "b" or os_name == 'c"'))");
}

TEST(Marker, ComparesVersionsAsVersionsAndBindsAndTighter) {
    const MarkerEnvironment here = {{"python_version", "3.10"}, {"os_name", "posix"}};
    const auto holds = [&](const char* marker) { return Marker::parse(marker).evaluate(here); };
    EXPECT_TRUE(holds("python_version > '3.9'"));
    EXPECT_TRUE(holds("'3.9' < python_version"));
    EXPECT_TRUE(holds("os_name == 'posix' or os_name == 'nt' and extra == 'x'"));
    EXPECT_FALSE(holds("(os_name == 'posix' or os_name == 'nt') and extra == 'x'"));
    EXPECT_TRUE(holds("python_version not in '2.6 2.7'"));
    EXPECT_THROW(holds("os_name ~= 'posix'"), Error);
    EXPECT_TRUE(holds(R"(os_name != 'a\\y')"));
    EXPECT_THROW(holds(R"(os_name != 'a\n')"), Error);
}

TEST(Marker, RefusesAnExtraThatLowerCaseTurnsIntoAnEscape) {
    EXPECT_THAT(error_of([] { Marker::parse(R"(extra == 'a\T')"); }), HasSubstr("escape sequence"));
    EXPECT_EQ(Marker::parse(R"(extra == 'a\Y')").str(), R"(extra == "a\y")");
}

TEST(Marker, RefusesEndlessNesting) {
    EXPECT_THAT(error_of([] { Marker::parse(std::string(10'000, '(')); }),
                HasSubstr("at most 100 nested"));
}

TEST(Repair, RewritesWhatHasOneReading) {
    for (const auto& [written, meant] : std::vector<std::pair<std::string, std::string>>{
             {"a>=3.", "a>=3"},
             {"a >= 3.6.*", "a>=3.6"},
             {"a<2.x", "a<2"},
             {"a==1.x", "a==1.*"},
             {"a==1.*.*", "a==1.*"},
             {"a>=1.9+cpu", "a>=1.9"},
             {"a (>=1 <2)", "a>=1,<2"},
             {"a>=1!2!=1!3", "a>=1!2,!=1!3"},
             {"a>='1.0'", "a>=1.0"},
             {"a>=1;", "a>=1"},
             {"a[x]>=3.; os_name=='nt'", "a[x]>=3; os_name=='nt'"},
             {"a >= 1", "a >= 1"}}) {
        EXPECT_EQ(repair_requirement(written), meant);
    }
    EXPECT_EQ(repair_specifiers(">=2.7 !=3.0.*, >=3.4.*"), ">=2.7,!=3.0.*,>=3.4");
    EXPECT_EQ(repair_version("1.0."), "1.0");
    EXPECT_EQ(repair_version("1.0 beta 2"), "1.0b2");
    EXPECT_EQ(repair_version("2.1-Final"), "2.1");
}

TEST(Repair, RefusesWhatHasTwoAndCitesTheOriginal) {
    for (const char* written :
         {"a>3.6.*", "a<=3.6.*", "a~=3", "a~=3.6.*", "a>dev", "a 1.0", "a=1", "a>=1 2", "a>="}) {
        EXPECT_THAT(error_of([&] { repair_requirement(written); }),
                    HasSubstr(text::quoted(written)));
    }
    EXPECT_THROW(repair_specifiers("3.6"), Error);
    EXPECT_THROW(repair_version("1.0-SNAPSHOT"), Error);
    EXPECT_THROW(repair_version("1 2"), Error);
}

}  // namespace
}  // namespace pyext::standards
