#include "exec/lookahead/prediction.hpp"

#include <gmock/gmock.h>

#include "exec/lookahead/build_plan.hpp"
#include "support/targets.hpp"

namespace pyext::exec {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using testing::plain_compiler;
using ::testing::SizeIs;
using testing::target_of;
using toolchain::CompilerState;
using toolchain::Target;

TEST(Prediction, SortsSourcesAndLinksAsTheStrongestLanguage) {
    CompilerState compiler = plain_compiler();
    compiler.settings.include_dirs = {"python"};
    compiler.settings.libraries = {"m"};
    Target target = target_of({"b.cpp", "a.c"});
    target.settings.include_dirs = {"own"};
    EXPECT_THAT(predict_commands(compiler, target),
                ElementsAre(ElementsAre("cc", "-Iown", "-Ipython", "-c", "a.c", "-o", "t/a.o"),
                            ElementsAre("c++", "-Iown", "-Ipython", "-c", "b.cpp", "-o", "t/b.o"),
                            ElementsAre("c++", "-shared", "t/a.o", "t/b.o", "-lm", "-o", "m.so")));
}

TEST(Prediction, LeavesOutALinkWhoseInputsAreNotKnown) {
    EXPECT_THAT(predict_commands(plain_compiler(), target_of({"a.c", "b.i"})), SizeIs(1));
    EXPECT_THAT(predict_commands(plain_compiler(), target_of({})), IsEmpty());
}

TEST(PredictionNinjaCompiles, TakeTheProgramAndStandardFromTheModel) {
    CompilerState compiler;
    compiler.compiler_so = {"gcc", "-O2"};
    compiler.object_suffixes = {{".cpp", ".o"}, {".cu", ".o"}};
    compiler.languages = {{{".cpp", "c++"}}, {"c++"}};
    Target target;
    target.sources = {"/s/a.cpp", "/s/b.cu"};
    target.build_temp = "/t";
    EXPECT_THAT(
        predict_ninja_compiles(compiler, target, {"ccache", "c++", "-MMD", "x", "-std=c++20"}),
        ElementsAre(ElementsAre("ccache", "c++", "-MMD", "-MF", "/t/s/a.o.d", "-O2", "-c", "-c",
                                "/s/a.cpp", "-o", "/t/s/a.o", "-std=c++20")));
}

class Planning : public ::testing::Test {
protected:
    CompilerState compiler = plain_compiler();
    std::vector<Target> targets = {target_of({"a.c", "s.c"}), target_of({"b.c", "s.c"}),
                                   target_of({"c.c"})};
    BuildPlan plan{
        targets.size(),
        {[this] { return compiler; }, [this](std::size_t index) { return targets[index]; }}};
};

TEST_F(Planning, APredictionStandsWhileTheScriptChangesNothing) {
    const BuildPlan::Groups groups = plan.predict();
    ASSERT_THAT(groups, ElementsAre(SizeIs(3), SizeIs(3), SizeIs(2)));
    EXPECT_EQ(groups[1][1].back(), "t/shared/1.0/s.o");
    EXPECT_FALSE(plan.reach({"a.c", "s.c"}, {groups[0][0], groups[0][1]}, 0));
    EXPECT_TRUE(plan.finish(0));
    EXPECT_FALSE(plan.reach({"b.c", "s.c"}, {groups[1][0], groups[1][1]}, std::nullopt));
    EXPECT_FALSE(plan.finish(2));
}

TEST_F(Planning, AChangedCompilerGivesANewPredictionOfWhatIsLeft) {
    static_cast<void>(plan.predict());
    plan.finish(0);
    compiler.compiler_so = {"clang"};
    const auto groups = plan.reach({"b.c"}, {{"clang", "-c", "b.c"}}, 1).value();
    ASSERT_THAT(groups, ElementsAre(SizeIs(2), SizeIs(2)));
    EXPECT_THAT(groups[1][0], ElementsAre("clang", "-c", "c.c", "-o", "t/c.o"));
}

TEST_F(Planning, AProbeLeavesThePredictionAlone) {
    static_cast<void>(plan.predict());
    compiler.compiler_so = {"clang"};
    EXPECT_FALSE(plan.reach({"probe.c"}, {{"clang", "-c", "probe.c"}}, std::nullopt));
}

}  // namespace
}  // namespace pyext::exec
