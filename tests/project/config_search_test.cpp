#include "project/config/config_search.hpp"

#include <gmock/gmock.h>

#include "project/config/config_edit.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::ElementsAre;

TEST(ConfigFiles, AreFoundFromGeneralToLocal) {
    const testing::Scratch scratch;
    scratch.write("lib/distutils.cfg");
    scratch.write("home/.pydistutils.cfg", "[options]\nSetup-Requires = x\n");
    scratch.write("setup.cfg");
    EXPECT_THAT(find_config_files({"lib", "home"}),
                ElementsAre("lib/distutils.cfg", "home/.pydistutils.cfg", "setup.cfg"));
    EXPECT_THAT(find_config_files({"absent", {}}), ElementsAre("setup.cfg"));
    EXPECT_TRUE(config_files_mention({"lib", "home"}, "setup_requires"));
    EXPECT_FALSE(config_files_mention({"lib", {}}, "setup_requires"));
}

TEST(ConfigEdit, SetsRemovesAndKeepsTheRest) {
    const testing::Scratch scratch;
    scratch.write("setup.cfg",
                  "[a]\nKeep: 100%\n  more\nold=1\n[b]\nx=1\n[c]\ny=1\n[DEFAULT]\nd=1\n");
    edit_config_file("setup.cfg",
                     {{"a", "old", "2"}, {"b", "x", {}}, {"c", {}, {}}, {"new", "empty", ""}});
    EXPECT_EQ(os::read_file("setup.cfg"),
              "[DEFAULT]\nd = 1\n\n[a]\nKeep = 100%\n\tmore\nold = 2\n\n[new]\nempty = \n\n");
}

TEST(ConfigEdit, LeavesAMalformedFileAlone) {
    const testing::Scratch scratch;
    scratch.write("setup.cfg", "no section\n");
    EXPECT_NE(testing::error_of([] { edit_config_file("setup.cfg", {{"a", "b", "c"}}); }), "");
    EXPECT_EQ(os::read_file("setup.cfg"), "no section\n");
}

}  // namespace
}  // namespace pyext::project
