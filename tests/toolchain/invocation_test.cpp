#include "toolchain/invocation.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"
#include "toolchain/flag_table.hpp"
#include "toolchain/opening_includes.hpp"

namespace pyext::toolchain {
namespace {

Invocation analysed(std::string_view command) { return analyse(text::split(command)); }

TEST(Invocation, FindsTheSourceAndOutputsOfACompile) {
    const Strings argv = text::split("ccache c++ -MMD -MF x.d -I inc -D A.c -c -c x.cpp -ox.o -g");
    const Invocation found = analyse(argv);
    EXPECT_EQ(found.kind, Invocation::Kind::compile);
    EXPECT_EQ(found.program_words, 2);
    EXPECT_EQ(argv[found.inputs.at(0)], "x.cpp");
    EXPECT_EQ(found.output.read(argv), "x.o");
    EXPECT_EQ(found.dependency_file.value().read(argv), "x.d");
    EXPECT_TRUE(found.has_debug_information);
    EXPECT_EQ(found.unsupported, "");
}

TEST(Invocation, TellsLinksFromOtherCommands) {
    EXPECT_EQ(analysed("gcc -shared a.o b.a -L lib -l m -o a.so").inputs.size(), 2);
    EXPECT_EQ(analysed("x86_64-linux-gnu-g++-12 a.o -o a").kind, Invocation::Kind::link);
    for (const char* command : {"", "make", "ar rcs a.a a.o", "gcc -E a.c -o a.i", "gcc -c a.c",
                                "strip a.so -o b.so", "sh -c true -o x"}) {
        EXPECT_EQ(analysed(command).kind, Invocation::Kind::other) << command;
    }
}

TEST(Invocation, NamesWhatMustRunAsItIs) {
    for (const std::string word : {"--coverage", "-fprofile-use", "-save-temps", "@flags", "b.c",
                                   "-Wp,-MD,a.d", "-Wa,-alh=a.lst", "-Wl,-Map=a.map", "-oother"}) {
        EXPECT_EQ(analysed("gcc -c a.c -o a.o " + word).unsupported, word);
    }
    EXPECT_EQ(analysed("gfortran -c a.f90 -o a.o").unsupported, "a.f90");
    EXPECT_EQ(analysed("gcc -shared a.o -Wl,-O1,--as-needed,-z,relro -o a.so").unsupported, "");
}

TEST(Invocation, KnowsProgramsByName) {
    EXPECT_EQ(program_role("/usr/bin/x86_64-conda-linux-gnu-ld"), ProgramRole::toolchain);
    EXPECT_EQ(program_role("clang++-14"), ProgramRole::toolchain);
    EXPECT_EQ(program_role("sccache"), ProgramRole::caching_launcher);
    EXPECT_EQ(program_role("/bin/sh"), ProgramRole::unknown);
}

TEST(OpeningIncludes, StopAtAnythingThatCouldConfigureAHeader) {
    const testing::Scratch scratch;
    const auto opening = [&](const std::string& code) {
        scratch.write("a.cpp", code);
        return heavy_opening("a.cpp");
    };
    const std::string heavy = "#include <torch/extension.h>\n";
    EXPECT_EQ(opening("/* a\n*/ // b\r\n#include <vector> // c\n" + heavy + "#include <map>\n"),
              "#include <vector>\n" + heavy);
    scratch.write("guarded.h", "#ifndef GUARDED_H\n#define GUARDED_H\n" + heavy + "#endif\n");
    EXPECT_EQ(opening("#include \"guarded.h\"\n"), heavy);
    scratch.write("loop.h", "#include \"loop.h\"\n");
    for (const char* start : {"#define A\n", "#if A\n", "int a;\n", "#include <config.h>\n",
                              "// hidden \\\n", "/*\n", "#include \"loop.h\"\n"}) {
        EXPECT_EQ(opening(start + heavy), "") << start;
    }
}

}  // namespace
}  // namespace pyext::toolchain
