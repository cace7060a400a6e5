#include <gtest/gtest.h>

#include "project/legacy_table.hpp"
#include "project/python2.hpp"

namespace pyext::project {
namespace {

TEST(LegacyTable, FindsTheModuleOfADottedName) {
    EXPECT_EQ(find_legacy_api("pkg_resources.require"), find_legacy_api("pkg_resources"));
    EXPECT_EQ(find_legacy_api("setuptools.command.testing"), nullptr);
}

TEST(LegacyTable, MessageHasTheReleaseAndTheReplacement) {
    EXPECT_EQ(legacy_message(*find_legacy_api("setuptools.dep_util")),
              "setuptools.dep_util stopped working in setuptools 70.0; import setuptools.modified");
}

TEST(Python2, RecognisesItsSyntax) {
    for (const char* line :
         {"print 'a'", "  if x: print >>f, y", "exec code in g", "except (A, B), e:", "x = `y`",
          "raise E, 'why'", "a <> b", "chmod(p, 0755)", "n = 10L", "p = ur'x'"}) {
        EXPECT_TRUE(python2_syntax(line)) << line;
    }
}

TEST(Python2, IsNotBlamedForOtherMistakes) {
    for (const char* line : {"print('a'", "except (A, B) as e", "raise E(1, 2", "x = 00 +", "",
                             "s = 'print x `' +", "y = = 1  # print x", "t = '\\"}) {
        EXPECT_FALSE(python2_syntax(line)) << line;
    }
    EXPECT_TRUE(python2_name("execfile"));
    EXPECT_FALSE(python2_name("numpy"));
}

}  // namespace
}  // namespace pyext::project
