#include "toolchain/command_lines.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"
#include "support/variables.hpp"

namespace pyext::toolchain {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::variables;

const Variables gcc_python = variables({{"CC", "gcc"},
                                        {"CXX", "g++"},
                                        {"CFLAGS", "-O3"},
                                        {"CCSHARED", "-fPIC"},
                                        {"LDSHARED", "gcc -shared"},
                                        {"LDCXXSHARED", "g++ -shared"},
                                        {"AR", "ar"},
                                        {"ARFLAGS", "rcs"}});

TEST(SplitQuoted, QuotesGroupAndBackslashesProtect) {
    EXPECT_THAT(split_quoted(R"( gcc  -DA="x y"z 'b\'c' d\ e "" )"),
                ElementsAre("gcc", "-DA=x yz", R"(b\'c)", "d e", ""));
    EXPECT_THAT(split_quoted("a\\"), ElementsAre("a"));
    EXPECT_THAT(split_quoted(" \t"), IsEmpty());
}

TEST(SplitQuoted, NamesAnOpenQuote) {
    EXPECT_THAT(error_of([] { split_quoted("-DA='x"); }), HasSubstr("never closed in: -DA='x"));
}

TEST(ConfiguredExecutables, CflagsReplacePythonsButAddToTheLinker) {
    auto roles = configured_executables(
        gcc_python, variables({{"CFLAGS", "-g0"}, {"CPPFLAGS", "-DP"}, {"LDFLAGS", "-s"}}));
    EXPECT_EQ(roles["compiler_so"], "gcc -g0 -DP -fPIC");
    EXPECT_EQ(roles["compiler_so_cxx"], "g++ -O3 -DP -fPIC");
    EXPECT_EQ(roles["linker_so"], "gcc -shared -s -g0 -DP");
    EXPECT_EQ(roles["linker_so_cxx"], "g++ -shared -s -DP");
    EXPECT_EQ(roles["preprocessor"], "gcc -E -DP");
}

TEST(ConfiguredExecutables, CcAlsoLinksUnlessLdsharedIsSet) {
    EXPECT_EQ(configured_executables(gcc_python, variables({{"CC", "clang"}}))["linker_so"],
              "clang -shared");
    EXPECT_EQ(configured_executables(
                  gcc_python, variables({{"CC", "clang"}, {"LDSHARED", "gcc -x"}}))["linker_so"],
              "gcc -x");
}

TEST(ConfiguredExecutables, NamesASettingThatPythonLacks) {
    EXPECT_THAT(error_of([] { configured_executables(variables({}), variables({})); }),
                HasSubstr("has no CC"));
}

TEST(CompileCommand, KeepsOrderAndRepeats) {
    const Strings options = preprocessor_options({{Macro::Action::define, "A", "1"},
                                                  {Macro::Action::undefine, "A", {}},
                                                  {Macro::Action::define, "B", {}},
                                                  {Macro::Action::define, "C", ""}},
                                                 {"i", "i"});
    const Strings common = common_compile_arguments(options, {{"-first"}, {}, true});
    EXPECT_THAT(compile_command({"cc"}, common, "a.c", "a.o", {"-D X"}),
                ElementsAre("cc", "-first", "-g", "-DA=1", "-UA", "-DB", "-DC=", "-Ii", "-Ii", "-c",
                            "a.c", "-o", "a.o", "-D X"));
}

TEST(LinkCommand, EndsWithTheScriptsArguments) {
    EXPECT_THAT(link_command({"ld"}, {"a.o", "-lm"}, "a.so", {{"-first"}, {"-Wl,--rpath"}, true}),
                ElementsAre("ld", "-first", "-g", "a.o", "-lm", "-o", "a.so", "-Wl,--rpath"));
}

TEST(LinkerFor, CxxCompilerTakesThePlaceOfTheProgram) {
    Linkers linkers{{"cc", "-shared"},
                    {"ccache", "g++", "-shared"},
                    {"cc"},
                    {"ccache", "g++"},
                    {"clang++", "-O2"}};
    EXPECT_THAT(linker_for(linkers, LinkTarget::shared, "c"), ElementsAre("cc", "-shared"));
    EXPECT_THAT(linker_for(linkers, LinkTarget::shared, "c++"),
                ElementsAre("clang++", "-O2", "-shared"));
    EXPECT_THAT(linker_for(linkers, LinkTarget::executable, "c++"), ElementsAre("clang++", "-O2"));
    linkers.linker_so_cxx = {"/usr/bin/env", "A=1", "ld", "-shared"};
    EXPECT_THAT(linker_for(linkers, LinkTarget::shared, "c++"),
                ElementsAre("/usr/bin/env", "A=1", "clang++", "-O2", "-shared"));
}

TEST(RuntimePaths, FollowPythonsLinker) {
    EXPECT_THAT(runtime_path_options("$ORIGIN", variables({{"GNULD", "yes"}})),
                ElementsAre("-Wl,--enable-new-dtags", "-Wl,-rpath,$ORIGIN"));
    EXPECT_THAT(runtime_path_options("x", variables({})), ElementsAre("-Wl,-Rx"));
    EXPECT_THAT(needed_runtime_paths({"/usr/lib64", "x"}, variables({{"LIBDIR", "/usr/lib64"}})),
                ElementsAre("x"));
    EXPECT_THAT(needed_runtime_paths({"/opt/lib"}, variables({{"LIBDIR", "/opt/lib"}})),
                ElementsAre("/opt/lib"));
}

}  // namespace
}  // namespace pyext::toolchain
