#include "toolchain/build_target.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"
#include "support/targets.hpp"
#include "support/variables.hpp"

namespace pyext::toolchain {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using testing::plain_compiler;
using testing::target_of;
using testing::variables;

TEST(ObjectPath, FollowsTheSourcesPath) {
    const ObjectSuffixes suffixes = plain_compiler().object_suffixes;
    EXPECT_EQ(object_path("./a//b.x.c", "t", suffixes), "t/a/b.x.o");
    EXPECT_EQ(object_path("/abs/b.c", "t", suffixes), "t/abs/b.o");
    EXPECT_EQ(object_path("../b.c", "t", suffixes), "t/../b.o");
    EXPECT_EQ(object_path("a/b.c", "", suffixes, SourceFolders::strip), "b.o");
    EXPECT_THAT(error_of([&] { object_path("a.f90", "t", suffixes); }), HasSubstr("'a.f90'"));
    EXPECT_THAT(error_of([&] { object_path("", "t", suffixes); }), HasSubstr("unknown file type"));
}

TEST(PrivateObjects, OnlyLaterUsersMoveAndTheBaseNameStays) {
    const auto moved = private_objects(
        plain_compiler(),
        {target_of({"a.c", "../s.c"}), target_of({"b.c", "../s.c"}), target_of({"../s.cpp"})});
    EXPECT_THAT(moved, ElementsAre(IsEmpty(), ElementsAre(Pair("t/../s.o", "t/shared/1.0/s.o")),
                                   ElementsAre(Pair("t/../s.o", "t/shared/2.0/s.o"))));
}

TEST(PrivateObjects, AnObjectThatRecordsItsPathStays) {
    const auto moved =
        private_objects(plain_compiler(), {target_of({"s.c"}), target_of({"s.c"}, {"--coverage"})});
    EXPECT_THAT(moved, ElementsAre(IsEmpty(), IsEmpty()));
}

TEST(DroppedOptimisation, IsBlamedOnTheVariableOfTheSourcesLanguage) {
    const Variables environment = variables({{"CFLAGS", "-g0"}});
    const auto blamed = [&](const Target& target) {
        return variable_that_dropped_optimisation(plain_compiler(), {target}, environment);
    };
    EXPECT_EQ(blamed(target_of({"a.c"})), "CFLAGS");
    EXPECT_EQ(blamed(target_of({"a.c"}, {"-O2"})), std::nullopt);
    EXPECT_EQ(blamed(target_of({"a.cpp"})), std::nullopt);
}

}  // namespace
}  // namespace pyext::toolchain
