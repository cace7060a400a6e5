#include "os/locks.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scratch.hpp"

namespace pyext::os {
namespace {

TEST(SharedSlots, AreNeverMoreThanTheirCount) {
    const testing::Scratch scratch;
    auto first = lock_shared_slot("slots", 2);
    const auto second = lock_shared_slot("slots", 2);
    EXPECT_TRUE(first && second);
    EXPECT_FALSE(lock_shared_slot("slots", 2));
    first.reset();
    EXPECT_TRUE(lock_shared_slot("slots", 2));
}

TEST(SharedSlots, BelongToTheProcessThatTookThem) {
    const testing::Scratch scratch;
    auto slot = lock_shared_slot("slots", 1);
    Pipe dropped = make_pipe();
    Pipe finished = make_pipe();
    const auto fork_that = [&](bool drops_the_slot) {
        const pid_t child = ::fork();
        if (child == 0) {
            if (drops_the_slot) {
                slot.reset();
            }
            dropped.writer.reset();
            finished.writer.reset();
            ::_exit(finished.reader.read_all().empty() ? 0 : 1);
        }
        return child;
    };
    const auto children = {fork_that(true), fork_that(false)};
    dropped.writer.reset();
    EXPECT_EQ(dropped.reader.read_all(), "");
    EXPECT_FALSE(lock_shared_slot("slots", 1));
    slot.reset();
    EXPECT_TRUE(lock_shared_slot("slots", 1));
    finished.writer.reset();
    for (const pid_t child : children) {
        ::waitpid(child, nullptr, 0);
    }
}

}  // namespace
}  // namespace pyext::os
