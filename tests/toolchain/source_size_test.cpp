#include "toolchain/source_size.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace pyext::toolchain {
namespace {

TEST(SourceSize, AStubCountsTheSourcesThatItIncludes) {
    const testing::Scratch scratch;
    const std::string stub = "#include \"long.h\"\n# include \"long.c\"\n#include \"gone.c\"\n";
    scratch.write("src/stub.c", stub);
    scratch.write("src/long.h", std::string(500, ' '));
    scratch.write("src/long.c", std::string(9000, ' '));
    EXPECT_EQ(source_size("src/stub.c"), stub.size() + 9000);
    EXPECT_EQ(source_size("src/gone.c"), 0);
}

TEST(SourceSize, AHeaderUsedAsATemplateCountsEachTime) {
    const testing::Scratch scratch;
    const std::string stub = "#include \"body.h\"\n#undef T\n#include \"body.h\"\n";
    scratch.write("stub.c", stub);
    scratch.write("body.h", std::string(500, ' '));
    EXPECT_EQ(source_size("stub.c"), stub.size() + 1000);
}

}  // namespace
}  // namespace pyext::toolchain
