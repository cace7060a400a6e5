#include "standards/version.hpp"

#include <gmock/gmock.h>

#include "standards/legacy_version.hpp"
#include "standards/names.hpp"
#include "standards/specifier.hpp"
#include "support/scratch.hpp"

namespace pyext::standards {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

TEST(Version, HasOneNormalForm) {
    EXPECT_EQ(Version::parse(" V01!2.00-Preview_3-4DEV+Ubuntu_007 ").str(),
              "1!2.0rc3.post4.dev0+ubuntu.7");
    EXPECT_EQ(Version::parse("0!1.0.r").str(), "1.0.post0");
}

TEST(Version, RefusesWhatPep440Does) {
    for (const char* written :
         {"", "v", "1.", "1..2", "1.0-", "1.0+", "1!", "1.0 a", "a1", "1.0dev1a1"}) {
        EXPECT_FALSE(Version::try_parse(written)) << written;
    }
    EXPECT_THAT(error_of([] { Version::parse("1.x"); }), HasSubstr("invalid version '1.x'"));
}

TEST(Version, SortsAsPep440Says) {
    const Strings ascending = {"1.dev1",
                               "1a1.dev1",
                               "1a1",
                               "1a1.post1",
                               "1b0",
                               "1rc0",
                               "1",
                               "1+a",
                               "1+a.1",
                               "1+2",
                               "1+10",
                               "1.post0.dev0",
                               "1.post0",
                               "1.0.1",
                               "1.10",
                               "99999999999999999999998",
                               "99999999999999999999999",
                               "1!0"};
    for (std::size_t i = 1; i < ascending.size(); ++i) {
        EXPECT_LT(Version::parse(ascending[i - 1]), Version::parse(ascending[i])) << ascending[i];
    }
    EXPECT_EQ(Version::parse("1.0.0"), Version::parse("1"));
    EXPECT_EQ(Version::parse("1.0.0a1").key(), "1a1");
}

TEST(LegacyVersion, PutsWordsBeforeAndPatchesAfterARelease) {
    const Strings ascending = {"2.4dev", "2.4a1", "2.4pre1", "2.4",
                               "2.4-1",  "2.4p1", "2.4.1",   "2.10"};
    for (std::size_t i = 1; i < ascending.size(); ++i) {
        EXPECT_LT(legacy_version_key(ascending[i - 1]), legacy_version_key(ascending[i]))
            << ascending[i];
    }
    EXPECT_EQ(legacy_version_key("2.4.0RC1"), legacy_version_key("2.4c1"));
}

TEST(SpecifierSet, SortsClausesAndKeepsTheirSpelling) {
    EXPECT_EQ(SpecifierSet::parse(" >= v1.0 , <2,, >=1, !=1.5.*").str(), "!=1.5.*,<2,>=v1.0");
}

TEST(SpecifierSet, RefusesWildcardsAndLocalLabelsInBounds) {
    for (const char* written : {">=1.*", "<1+a", "~=1", "==1a1.*", "1.0", "=1"}) {
        EXPECT_THROW(SpecifierSet::parse(written), Error) << written;
    }
}

TEST(SpecifierSet, LeavesOutTheVariantsOfAnExclusiveBound) {
    const auto holds = [](const char* set, const char* version) {
        return SpecifierSet::parse(set).contains(version);
    };
    EXPECT_FALSE(holds("<2", "2rc1"));
    EXPECT_TRUE(holds("<2rc2", "2rc1"));
    EXPECT_FALSE(holds(">2", "2.post1"));
    EXPECT_FALSE(holds(">2", "2+cpu"));
    EXPECT_TRUE(holds("==2", "2.0+cpu"));
    EXPECT_TRUE(holds("==2.0.*", "2a1"));
    EXPECT_TRUE(holds("~=1.4.2", "1.4.9"));
    EXPECT_FALSE(holds("~=1.4.2", "1.5"));
    EXPECT_TRUE(holds("===Odd", "odd"));
}

TEST(Names, HaveAFormForEachUse) {
    EXPECT_EQ(canonical_name("My_.Pkg"), "my-pkg");
    EXPECT_EQ(safe_name("My  Pkg_x\n\"y"), "My-Pkg_x-y");
    EXPECT_EQ(safer_name("My Pkg.x"), "my_pkg_x");
    EXPECT_EQ(safe_extra("_My Extra."), "my-extra");
    EXPECT_EQ(safe_identifier("1a.b"), "_1a_b");
    EXPECT_EQ(full_name("My.Pkg", "1.0-2"), "my_pkg-1.0.post2");
    EXPECT_EQ(safe_version("0.2 beta"), "0.2b0");
    EXPECT_EQ(best_effort_version("1.2ubuntu"), "1.2.dev0+sanitized.ubuntu");
}

}  // namespace
}  // namespace pyext::standards
