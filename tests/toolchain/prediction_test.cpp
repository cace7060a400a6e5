#include "toolchain/prediction.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"
#include "support/variables.hpp"

namespace pyext::toolchain {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::SizeIs;
using testing::variables;

CompilerState plain_compiler() {
    CompilerState compiler;
    compiler.compiler_so = {"cc"};
    compiler.compiler_so_cxx = {"c++"};
    compiler.linkers = {{"cc", "-shared"}, {"c++", "-shared"}, {"cc"}, {"c++"}, {"c++"}};
    compiler.object_suffixes = {{".c", ".o"}, {".cpp", ".o"}};
    compiler.languages = {{{".c", "c"}, {".cpp", "c++"}}, {"c++", "c"}};
    compiler.python = variables({{"CFLAGS", "-O3"}});
    return compiler;
}

Target target_of(Strings sources, Strings compile_arguments = {}) {
    Target target;
    target.sources = std::move(sources);
    target.compile_arguments = std::move(compile_arguments);
    target.build_temp = "t";
    target.output = "m.so";
    return target;
}

TEST(ObjectPath, FollowsTheSourcesPath) {
    const ObjectSuffixes suffixes = plain_compiler().object_suffixes;
    EXPECT_EQ(object_path("./a//b.x.c", "t", suffixes), "t/a/b.x.o");
    EXPECT_EQ(object_path("/abs/b.c", "t", suffixes), "t/abs/b.o");
    EXPECT_EQ(object_path("../b.c", "t", suffixes), "t/../b.o");
    EXPECT_EQ(object_path("a/b.c", "", suffixes, SourceFolders::strip), "b.o");
    EXPECT_THAT(error_of([&] { object_path("a.f90", "t", suffixes); }), HasSubstr("'a.f90'"));
    EXPECT_THAT(error_of([&] { object_path("", "t", suffixes); }), HasSubstr("unknown file type"));
}

TEST(Forecast, SortsSourcesAndLinksAsTheStrongestLanguage) {
    CompilerState compiler = plain_compiler();
    compiler.settings.include_dirs = {"python"};
    compiler.settings.libraries = {"m"};
    Target target = target_of({"b.cpp", "a.c"});
    target.settings.include_dirs = {"own"};
    EXPECT_THAT(forecast(compiler, target),
                ElementsAre(ElementsAre("cc", "-Iown", "-Ipython", "-c", "a.c", "-o", "t/a.o"),
                            ElementsAre("c++", "-Iown", "-Ipython", "-c", "b.cpp", "-o", "t/b.o"),
                            ElementsAre("c++", "-shared", "t/a.o", "t/b.o", "-lm", "-o", "m.so")));
}

TEST(Forecast, LeavesOutALinkWhoseInputsAreNotKnown) {
    EXPECT_THAT(forecast(plain_compiler(), target_of({"a.c", "b.i"})), SizeIs(1));
    EXPECT_THAT(forecast(plain_compiler(), target_of({})), IsEmpty());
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
