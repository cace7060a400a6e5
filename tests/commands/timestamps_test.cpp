#include "commands/build/timestamps.hpp"

#include <gtest/gtest.h>
#include <utime.h>

#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

TEST(AnyNewer, FollowsTheRuleForMissingSources) {
    const testing::Scratch scratch;
    scratch.write("old");
    scratch.write("new");
    const utimbuf long_ago{1, 1};
    ASSERT_EQ(::utime("old", &long_ago), 0);
    EXPECT_TRUE(is_any_newer({"gone"}, "absent", MissingSource::error));
    EXPECT_TRUE(is_any_newer({"new", "gone"}, "old", MissingSource::error));
    EXPECT_TRUE(is_any_newer({"old", "gone"}, "new", MissingSource::newer));
    EXPECT_FALSE(is_any_newer({"old", "gone"}, "new", MissingSource::ignore));
    EXPECT_THROW((void)is_any_newer({"old", "gone"}, "new", MissingSource::error), Error);
}

}  // namespace
}  // namespace pyext::commands
