#include <gmock/gmock.h>

#include "commands/install/install_scheme.hpp"
#include "commands/install/installed_files.hpp"
#include "commands/wheel/editable.hpp"
#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::Pair;

TEST(InstallScheme, FollowsTheOptionsAndDebian) {
    const InstallingPython debian{"/usr", "/usr", true};
    EXPECT_EQ(choose_install_bases({}, {"/venv/", "/venv"}).options.at("install_base"), "/venv");
    EXPECT_EQ(choose_install_bases({.home = "/h"}, debian).scheme, "posix_home");
    EXPECT_EQ(choose_install_bases({.install_layout = "deb"}, debian).scheme, "deb_system");
    EXPECT_EQ(choose_install_bases({.prefix = "/opt"}, debian).options.at("exec_prefix"), "/opt");
    const InstallBases local = choose_install_bases({.prefix = "/usr/local/"}, debian);
    EXPECT_EQ(local.scheme, "posix_local");
    EXPECT_EQ(local.options.at("prefix"), "/usr");
    EXPECT_THAT(error_of([&] { return choose_install_bases({.install_base = "/b"}, debian); }),
                HasSubstr("--install-base needs"));
}

TEST(InstalledFiles, ScriptsRunTheirEntryPoint) {
    EXPECT_EQ(script_header({"/my python", "'-I'"}), "#!\"/my python\" -I\n");
    EXPECT_THAT(entry_point_script("tool", "a.b:C.run [extra]"),
                HasSubstr("import_module(\"a.b\").C.run()"));
    EXPECT_THAT(error_of([] { return entry_point_script("../tool", "a:b"); }), HasSubstr("slash"));
    EXPECT_THAT(error_of([] { return entry_point_script("tool", "a"); }),
                HasSubstr("module:function"));
    EXPECT_THAT(with_parent_packages({"a.b.c", "a"}), ElementsAre("a", "a.b", "a.b.c"));
}

TEST(Editable, PlainFoldersWhereNamesAndFoldersAgree) {
    EXPECT_THAT(import_folders({"/x/y", {}, {"a", "a.b"}, {"m"}}), Optional(ElementsAre("/x/y")));
    EXPECT_THAT(import_folders({"/x/y", {{"", "src"}, {"b", "more/b"}}, {"a", "b"}, {"a.ext"}}),
                Optional(ElementsAre("/x/y/src", "/x/y/more")));
    EXPECT_THAT(import_folders({"/x/y", {}, {}, {}}), Optional(ElementsAre("/x/y")));
}

TEST(Editable, AFinderWhereTheyDoNot) {
    EXPECT_FALSE(import_folders({"/x/y", {{"a", "lib"}}, {"a"}, {}}));
    EXPECT_FALSE(import_folders({"/x/y", {{"y", "."}}, {"y"}, {}}));
    const SourceLayout split{"/x/y", {{"a.b", "other/a/b"}}, {"a", "a.b", "a.b.c", "a.d"}, {"m"}};
    EXPECT_FALSE(import_folders(split));
    EXPECT_THAT(
        import_locations(split),
        ElementsAre(Pair("a", "/x/y/a"), Pair("a.b", "/x/y/other/a/b"), Pair("m", "/x/y/m")));
}

}  // namespace
}  // namespace pyext::commands
