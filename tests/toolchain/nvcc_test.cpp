#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/scratch.hpp"
#include "toolchain/nvcc/dry_run.hpp"
#include "toolchain/nvcc/expansion.hpp"

namespace pyext::toolchain {
namespace {

using ::testing::ElementsAre;

Invocation nvcc_with(const std::string& words) { return analyse(text::split("nvcc " + words)); }

TEST(Nvcc, TellsValuesFromInputs) {
    const Invocation invocation = nvcc_with(
        "-gencode arch=compute_80,code=sm_80 -Xptxas -v --compiler-options '-fPIC' -O3 "
        "-isystem=x -lineinfo -t 2 -x cu -dc a.cpp --output-file=a.o -Wall");
    EXPECT_EQ(invocation.kind, Invocation::Kind::compile);
    EXPECT_THAT(invocation.inputs, ElementsAre(15));
    EXPECT_EQ(invocation.output.offset, 14);
    EXPECT_EQ(invocation.unsupported, "");
    EXPECT_EQ(nvcc_with("a.o b.o -dlink -o c.o").kind, Invocation::Kind::link);
    EXPECT_EQ(nvcc_with("-ptx a.cu -o a.ptx").kind, Invocation::Kind::other);
}

TEST(Nvcc, RefusesWhatHasFurtherInputsOrOutputs) {
    for (const char* flags : {"--keep", "-arch=native", "-Xcompiler -O2,--coverage", "--new-flag",
                              "-Xcompiler=-MD", "-optf x", "b.cu", "-Xlinker -Map=x", "-MF"}) {
        EXPECT_NE(nvcc_with(std::string("-c a.cu -o a.o ") + flags).unsupported, "") << flags;
    }
    EXPECT_TRUE(nvcc_with("-c a.cu -o a.o -Xcompiler -march=native").targets_host_processor);
    EXPECT_EQ(unsupported_nvcc_variable({{"NVCC_APPEND_FLAGS", "-t 4 -ccbin g++"}}), "");
    EXPECT_EQ(unsupported_nvcc_variable({{"NVCC_APPEND_FLAGS", "-G"}}), "NVCC_APPEND_FLAGS");
}

TEST(Nvcc, SeesThroughOnlyAScriptThatDoesNothingElse) {
    EXPECT_EQ(forwarded_nvcc("#!/bin/sh\n# why\n\nexec '/a b/nvcc' -w \"$@\"\n"),
              (Strings{"/a b/nvcc", "-w"}));
    for (const char* script :
         {"#!/bin/sh\nexec /a/nvcc $@\n", "#!/bin/sh\necho\nexec /a/nvcc \"$@\"\n",
          "#!/bin/sh\nexec $HOME/nvcc \"$@\"\n", "#!/bin/sh\nexec ccache /a/nvcc \"$@\"\n",
          "#!/usr/bin/python\n/a/nvcc \"$@\"\n", "#!/bin/sh\nA=/a/nvcc \"$@\"\n", ""}) {
        EXPECT_FALSE(forwarded_nvcc(script)) << script;
    }
}

TEST(Nvcc, ExpandsOptionsFiles) {
    const testing::Scratch scratch;
    scratch.write("includes.rsp", "-Ia -isystem \"b c\"\n");
    EXPECT_THAT(expand_nvcc_command({"nvcc", "--options-file", "includes.rsp", "-c"}, ".", {}),
                ElementsAre("nvcc", "-Ia", "-isystem", "b c", "-c"));
}

TEST(Nvcc, ConnectsTheStagesOfADryRun) {
    const auto plan = parse_dry_run(R"(nvcc warning : old
#$ TOOLS=/t
#$ gcc -E -D "A=\"x y\"" a.cu -o "/k/80.ii"
#$ gcc -E a.cu -o "/k/90.ii"
#$ "$TOOLS/cicc" -arch compute_80 "/k/80.ii" -o "/k/80.ptx"
#$ ptxas -arch=sm_80 "/k/80.ptx" -o "/k/80.cubin"
#$ fatbinary "--image=file=/k/80.cubin"
#$ gcc -c host.cpp -o a.o
)",
                                    "/k");
    ASSERT_TRUE(plan);
    EXPECT_EQ(plan->messages, "nvcc warning : old\n");
    EXPECT_EQ(plan->steps[0].argv[3], "A=\"x y\"");
    EXPECT_THAT(plan->steps[1].after, ElementsAre());
    EXPECT_EQ(plan->steps[2].argv[0], "/t/cicc");
    EXPECT_THAT(plan->steps[2].after, ElementsAre(0));
    EXPECT_EQ(plan->steps[3].architecture, "sm_80");
    EXPECT_THAT(plan->steps[3].outputs, ElementsAre("/k/80.cubin"));
    EXPECT_THAT(plan->steps[4].after, ::testing::IsSupersetOf({0, 1, 2, 3}));
    EXPECT_THAT(plan->steps[5].after, ElementsAre(4));
}

TEST(Nvcc, GivesUpOnALineThatNeedsAShell) {
    for (const char* line : {"a | b", "a \"$UNSET\"", "a \"b", "a 'b", "a b\\", "a > b", "a *",
                             "-- New Thing --", "a \"`b`\""}) {
        EXPECT_FALSE(parse_dry_run(std::string("#$ ") + line + "\n", "/k")) << line;
    }
}

}  // namespace
}  // namespace pyext::toolchain
