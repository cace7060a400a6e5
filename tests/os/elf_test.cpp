#include "os/elf.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace pyext::os {

TEST(Elf, ReadsAnExecutableAndRefusesAScript) {
    const testing::Scratch scratch;
    scratch.write("script", "#!/bin/sh\n" + std::string(200, '#'));
    EXPECT_THAT(read_loader_requests("/bin/sh").value().needed, ::testing::Contains("libc.so.6"));
    EXPECT_FALSE(read_loader_requests("script"));
}

}  // namespace pyext::os
