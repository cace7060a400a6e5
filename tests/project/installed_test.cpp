#include "project/installed.hpp"

#include <gmock/gmock.h>

#include "project/plugins.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Plugins, ComeFromTheFirstCopyOfEachDistribution) {
    const testing::Scratch scratch;
    scratch.write("a/My_Tool-2.dist-info/entry_points.txt",
                  "[g]\nx = new.m:C.f [e]\njunk\n[h]\ny=z\n");
    scratch.write("b/my.tool.egg-info/entry_points.txt", "[g]\nx = old:f\n");
    scratch.write("b/setuptools-70.dist-info/entry_points.txt", "[g]\nbuild = setuptools:b\n");
    scratch.write("b/wheel-0.40.dist-info/entry_points.txt", "[g]\nbdist_wheel = wheel:b\n");
    scratch.write("c-1.egg/EGG-INFO/entry_points.txt", "[g]\negg = whole_module\n");
    EXPECT_THAT(find_plugins({"a", "missing", "b", "c-1.egg"}, "g"),
                ElementsAre(Plugin{"x", "new.m", "C.f"}, Plugin{"egg", "whole_module", ""}));
}

TEST(Plugins, OfTheProjectItselfAreReadAfresh) {
    const testing::Scratch scratch;
    scratch.write("own.egg-info/PKG-INFO");
    EXPECT_THAT(find_plugins({""}, "g"), ElementsAre());
    scratch.write("own.egg-info/entry_points.txt", "[g]\nx = own:f\n");
    EXPECT_THAT(find_plugins({""}, "g"), ElementsAre(Plugin{"x", "own", "f"}));
}

TEST(BuildRequirements, NameWhatIsMissingAndHowToGetIt) {
    const testing::Scratch scratch;
    scratch.write("site/torch-1.dist-info/METADATA", "Name: torch\nVersion: 1.13.0a0\n");
    scratch.write("site/Old_One-1.egg-info", "Version: 1.0\n");
    const auto check = [](const Strings& wanted) {
        return testing::error_of([&] { require_installed(wanted, {"site"}, "/py"); });
    };
    EXPECT_EQ(check({"Torch>=1.3", "old.one", "setuptools<58", "wheel"}), "");
    EXPECT_THAT(check({"torch", "old-one>=2", "absent; os_name == 'posix'"}),
                AllOf(HasSubstr("old-one>=2 (1.0 is installed), absent"), Not(HasSubstr("torch")),
                      HasSubstr("/py -m pip install 'old-one>=2' absent")));
}

}  // namespace
}  // namespace pyext::project
