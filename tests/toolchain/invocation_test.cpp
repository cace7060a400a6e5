#include "toolchain/invocation.hpp"

#include <gtest/gtest.h>

#include "os/process.hpp"
#include "support/scratch.hpp"
#include "toolchain/flag_table.hpp"
#include "toolchain/opening_includes.hpp"
#include "toolchain/program_kind.hpp"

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
                                "strip a.so -o b.so", "sh -c true"}) {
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

TEST(Invocation, RefusesEveryFlagThatItDoesNotKnow) {
    for (const std::string word :
         {"-fpass-plugin=p.so", "-fplugin=p.so", "-fnot-yet-invented", "-Xclang", "--unheard-of",
          "-Wl,-plugin,p.so", "-Wl,--build-id=uuid", "-Wl,--lto-obj-path=x", "-Wp,@flags",
          "-mllvm"}) {
        EXPECT_EQ(analysed("gcc -c a.c -o a.o " + word + " -O2").unsupported, word);
    }
    const Invocation usual = analysed(
        "gcc -c a.c -o a.o -Wall -fno-strict-overflow -std=c99 -mavx2 -fvisibility=hidden "
        "-Wp,-D_FORTIFY_SOURCE=3 -grecord-gcc-switches");
    EXPECT_EQ(usual.unsupported, "");
    EXPECT_EQ(usual.unsupported_by_clang, "-grecord-gcc-switches");
}

TEST(Invocation, FindsTheLinkersDependencyFile) {
    for (const std::string flag : {"-Wl,--dependency-file=x.d", "-Wl,-O1,--dependency-file,x.d",
                                   "-Xlinker --dependency-file -Xlinker x.d"}) {
        const Strings argv = text::split("gcc -shared a.o -o a.so " + flag);
        const Invocation found = analyse(argv);
        EXPECT_EQ(found.unsupported, "");
        EXPECT_EQ(found.dependency_file.value().read(argv), "x.d");
    }
}

TEST(Invocation, TellsWhichCompilesMayRunInAnyOrder) {
    for (const char* command : {"gcc -c a.c --coverage", "nvcc -c a.cu", "nvcc -x cu -c a.cpp"}) {
        EXPECT_TRUE(analysed(std::string(command) + " -o a.o").is_independent) << command;
    }
    for (const char* command : {"gcc -c a.f90", "gcc -c a.cpp -fmodules-ts", "gcc -c a.adb",
                                "gcc -x f95 -c a.c", "clang -c a.cppm"}) {
        EXPECT_FALSE(analysed(std::string(command) + " -o a.o").is_independent) << command;
    }
}

TEST(ProgramKind, FollowsContentAndNotTheName) {
    const testing::Scratch scratch;
    scratch.write("gcc", "#!/bin/sh\n# %(cc1_options)\n", 0755);
    scratch.write("other", os::read_file(os::find_program("gcc").value()), 0755);
    EXPECT_EQ(recognise_program("gcc"), ProgramKind::unknown);
    EXPECT_EQ(recognise_program("other"), ProgramKind::gcc);
    EXPECT_EQ(recognise_program(os::find_program("ld").value()), ProgramKind::tool);
    EXPECT_EQ(recognise_program("/bin/sh"), ProgramKind::unknown);
    EXPECT_EQ(recognise_program("missing"), ProgramKind::unknown);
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
