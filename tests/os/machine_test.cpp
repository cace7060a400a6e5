#include "os/machine.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace pyext::os {
namespace {

TEST(Memory, ReadsBothKindsOfCgroup) {
    const testing::Scratch scratch;
    scratch.write("two/memory.max", "1000\n");
    scratch.write("two/memory.current", "700\n");
    scratch.write("two/memory.stat", "anon 400\ninactive_file 200\n");
    scratch.write("one/memory.limit_in_bytes", "1000\n");
    scratch.write("one/memory.usage_in_bytes", "1200\n");
    scratch.write("free/memory.max", "max\n");
    EXPECT_EQ(cgroup_headroom("two"), 500);
    EXPECT_EQ(cgroup_headroom("one"), 0);
    EXPECT_EQ(cgroup_headroom("free"), std::nullopt);
}

TEST(Processor, IsKnownByItsFeaturesAndNotItsSpeed) {
    const auto identity = [](const std::string& speed, const std::string& flags) {
        return processor_identity("model : 85\ncpu MHz : " + speed + "\nflags : " + flags +
                                  "\n\nmodel : 1\n");
    };
    EXPECT_EQ(identity("800", "avx"), identity("3000", "avx"));
    EXPECT_NE(identity("800", "avx"), identity("800", "avx avx2"));
}

}  // namespace
}  // namespace pyext::os
