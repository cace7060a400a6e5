#include "standards/tags.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace pyext::standards {
namespace {

Interpreter cpython_311() {
    return {.minor = 11, .soabi = "cpython-311-x86_64-linux-gnu", .platform = "linux-x86_64"};
}

TEST(Tags, APureWheelNamesAPlatformOnlyIfTheUserDid) {
    EXPECT_EQ(choose_tag({.plat_name = "linux-x86_64"}, cpython_311()),
              (Tag{"py3", "none", "any"}));
    EXPECT_EQ(choose_tag({.universal = true, .plat_name = "My OS-1.2", .plat_name_supplied = true},
                         cpython_311()),
              (Tag{"py2.py3", "none", "my_os_1_2"}));
}

TEST(Tags, ACompiledWheelFollowsTheInterpreter) {
    Interpreter python = cpython_311();
    EXPECT_EQ(choose_tag({.root_is_pure = false}, python), (Tag{"cp311", "cp311", "linux_x86_64"}));
    python.is_32_bit = true;
    EXPECT_EQ(choose_tag({.root_is_pure = false, .py_limited_api = "cp38"}, python),
              (Tag{"cp38", "abi3", "linux_i686"}));
    EXPECT_EQ(abi_tag({.minor = 13, .abiflags = "t"}), "cp313t");
}

TEST(Tags, TheStableAbiMustBeOneThatTheInterpreterHas) {
    using testing::error_of;
    using ::testing::HasSubstr;
    EXPECT_THAT(error_of([] {
                    return choose_tag({.root_is_pure = false, .py_limited_api = "cp312"},
                                      cpython_311());
                }),
                HasSubstr("cannot build a wheel tagged 'cp312-abi3'"));
    EXPECT_THAT(error_of([] { check_limited_api("cp3", cpython_311()); }), HasSubstr("such as"));
    EXPECT_THAT(error_of([] { check_limited_api("cp313", {.minor = 13, .abiflags = "t"}); }),
                HasSubstr("free-threaded"));
}

}  // namespace
}  // namespace pyext::standards
