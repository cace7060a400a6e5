#include <gmock/gmock.h>

#include "support/scratch.hpp"
#include "toolchain/cmake_tree.hpp"
#include "toolchain/ninja_commands.hpp"
#include "toolchain/shell.hpp"
#include "toolchain/words.hpp"

namespace pyext::toolchain {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::Pair;

TEST(ShellWords, UndoQuoting) {
    EXPECT_THAT(shell_words(R"(c++  '-DA="$(x) y"' 'it'"'"'s' '' a#b)"),
                Optional(ElementsAre("c++", "-DA=\"$(x) y\"", "it's", "", "a#b")));
}

TEST(ShellWords, DeclineWhatNeedsAShell) {
    for (const char* command : {"cc $X", "cc *.c", "cc > log", "A=1 cc", "cc \"$X\"", "cc 'open",
                                "cc ~/a.c", "a && b", ""}) {
        EXPECT_EQ(shell_words(command), std::nullopt) << command;
    }
}

Strings described_commands(const std::string& line) {
    Strings described;
    for (const PlainCommand& command : plain_commands({"/bin/sh", "-c", line}, "top")) {
        Strings words = {command.directory + ":"};
        for (const auto& [name, value] : command.assignments) {
            words.push_back("[" + name + "=" + value + "]");
        }
        described.push_back(text::join(joined(words, command.argv), " "));
    }
    return described;
}

TEST(PlainCommands, FollowFoldersAndVariables) {
    EXPECT_THAT(
        described_commands("cd 'a b' && X=1 cmake \\\n.. -G'x;y' 2>&1 | tee log; export Y=2\n"
                           "echo $HOME; env Z=3 make -j2 >out"),
        ElementsAre("top/a b: [X=1] cmake .. -Gx;y", "top/a b: tee log",
                    "top/a b: [Y=2] [Z=3] make -j2"));
}

TEST(PlainCommands, EndWhereTheFolderCannotBeTold) {
    for (const char* rest : {"cd $OUT && cmake ..", "(cd b; cmake ..)", "cd -; cmake ..",
                             ". ./env; cmake ..", "cmake `pwd`", "cmake 'open"}) {
        EXPECT_THAT(described_commands(std::string("true; ") + rest), ElementsAre("top: true"));
    }
}

TEST(CMakeCall, FindsTheTreeAndTheGenerator) {
    const testing::Scratch scratch;
    scratch.write("CMakeLists.txt");
    scratch.write("old/CMakeCache.txt");
    const auto named = parse_cmake_call({"cmake", "-S", ".", "-Bout", "-G", "Ninja"}, ".", {});
    EXPECT_EQ(named.value().build_dir, "./out");
    EXPECT_EQ(named.value().generator, "Ninja");
    EXPECT_TRUE(parse_cmake_call({"cmake", ".."}, "old", {}).value().can_start_afresh);
    EXPECT_FALSE(parse_cmake_call({"cmake", "old"}, ".", {}).value().can_start_afresh);
    EXPECT_EQ(parse_cmake_call({"cmake", "--build", "old"}, ".", {}).value().build_dir, "./old");
    EXPECT_FALSE(parse_cmake_call({"cmake", "-E", "echo", "."}, ".", {}));
}

TEST(CMakeTree, AMovedToolIsReplacedAndTheRestKept) {
    const testing::Scratch scratch;
    scratch.write("bin/ninja", "", 0755);
    scratch.write("b/CMakeCache.txt", "CMAKE_MAKE_PROGRAM:FILEPATH=/gone/ninja\nMINE:BOOL=ON\n");
    repair_cmake_tree({"b", false, std::nullopt}, {{"PATH", scratch.path() + "/bin"}});
    EXPECT_EQ(os::read_file("b/CMakeCache.txt"),
              "CMAKE_MAKE_PROGRAM:FILEPATH=" + scratch.path() + "/bin/ninja\nMINE:BOOL=ON\n");
}

TEST(CMakeTree, IsForgottenOnlyByACallThatCanMakeItAgain) {
    const testing::Scratch scratch;
    scratch.write("b/CMakeCache.txt", "CMAKE_GENERATOR:INTERNAL=Ninja\n");
    scratch.write("b/_deps/x-subbuild/CMakeCache.txt");
    repair_cmake_tree({"b", true, "Ninja"}, {});
    repair_cmake_tree({"b", false, "Unix Makefiles"}, {});
    EXPECT_THAT(os::read_file("b/CMakeCache.txt"), HasSubstr("Ninja"));
    repair_cmake_tree({"b", true, "Unix Makefiles"}, {});
    EXPECT_FALSE(os::exists("b/CMakeCache.txt"));
    EXPECT_FALSE(os::exists("b/_deps/x-subbuild/CMakeCache.txt"));
}

TEST(CMakeVariables, LeaveTheUsersChoices) {
    EXPECT_THAT(
        cmake_variables({{"CMAKE_C_COMPILER_LAUNCHER", "mine"}}, 4, {"a", "b"}),
        ElementsAre(
            Pair("CMAKE_BUILD_PARALLEL_LEVEL", "4"), Pair("CMAKE_CUDA_COMPILER_LAUNCHER", "a;b"),
            Pair("CMAKE_CUDA_LINKER_LAUNCHER", "a;b"), Pair("CMAKE_CXX_COMPILER_LAUNCHER", "a;b"),
            Pair("CMAKE_CXX_LINKER_LAUNCHER", "a;b"), Pair("CMAKE_C_LINKER_LAUNCHER", "a;b")));
    EXPECT_THAT(cmake_variables({{"MAKEFLAGS", "-j1"}}, 4, {}), IsEmpty());
}

}  // namespace
}  // namespace pyext::toolchain
