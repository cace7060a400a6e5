#include "commands/build/build_layout.hpp"

#include <gmock/gmock.h>
#include <utime.h>

#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

TEST(BuildLayout, KeepsEachKindOfInterpreterApart) {
    const auto usual = build_folders("build", {"linux-x86_64", "cpython-311", 3, 11, ""});
    EXPECT_EQ(usual.at("build_purelib"), "build/lib");
    EXPECT_EQ(usual.at("build_platlib"), "build/lib.linux-x86_64-cpython-311");
    EXPECT_EQ(usual.at("build_scripts"), "build/scripts-3.11");
    EXPECT_EQ(build_folders("/b/", {"p", "cpython-313", 3, 13, "td"}).at("build_temp"),
              "/b/temp.p-cpython-313t-pydebug");
}

TEST(BuildLayout, RemovesOnlyAnEmptyFolder) {
    const testing::Scratch scratch;
    scratch.write("full/file");
    os::make_directories("empty");
    remove_if_empty("full");
    remove_if_empty("empty");
    EXPECT_TRUE(os::exists("full/file"));
    EXPECT_FALSE(os::exists("empty"));
}

TEST(BuildLayout, RotatesByAgeNotByName) {
    const testing::Scratch scratch;
    time_t seconds = 0;
    for (const char* name : {"d/a-3.whl", "d/a-1.zip", "d/a-1.whl", "d/a-2.whl"}) {
        scratch.write(name);
        seconds += 100;
        const utimbuf times{seconds, seconds};
        ASSERT_EQ(::utime(name, &times), 0);
    }
    EXPECT_THAT(remove_oldest("d", "a*.whl", 2), ::testing::ElementsAre("d/a-3.whl"));
    EXPECT_FALSE(os::exists("d/a-3.whl"));
    EXPECT_NE(testing::error_of([] { remove_oldest("d", "*", -1); }), "");
}

}  // namespace
}  // namespace pyext::commands
