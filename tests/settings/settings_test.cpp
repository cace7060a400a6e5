#include "settings/settings.hpp"

#include <gmock/gmock.h>

#include "support/scratch.hpp"

namespace pyext::settings {
namespace {

TEST(Settings, AFlagWinsOverItsVariableOrAddsToIt) {
    Settings flags;
    flags.set("jobs", "3");
    flags.set("allow-env", "B");
    const Settings settings({{"PYEXT_JOBS", "none"},
                             {"PYEXT_ALLOW_ENV", "A"},
                             {"PYEXT_EXPLAIN", "yes"},
                             {"PYEXT_TRACE", ""}},
                            flags);
    EXPECT_EQ(settings.count("jobs"), 3U);
    EXPECT_EQ(settings.list("allow-env"), (Strings{"A", "B"}));
    EXPECT_TRUE(settings.enabled("explain"));
    EXPECT_FALSE(settings.value("trace"));
    EXPECT_EQ(Settings(settings.variables()), settings);
}

TEST(Settings, RefuseAnInvalidVariable) {
    EXPECT_EQ(
        testing::error_of([] { return Settings(os::Environment{{"PYEXT_NO_CACHE", "maybe"}}); }),
        "--no-cache (or PYEXT_NO_CACHE) must be 1 or 0, not 'maybe'");
}

TEST(Settings, FindTheCacheFolder) {
    const auto folder = [](const os::Environment& variables) {
        return Settings(variables).cache_directory();
    };
    EXPECT_EQ(folder({{"HOME", "/h"}, {"XDG_CACHE_HOME", "relative"}}), "/h/.cache/pyext");
    EXPECT_EQ(folder({{"HOME", "/h"}, {"XDG_CACHE_HOME", "/x"}}), "/x/pyext");
    EXPECT_EQ(folder({{"HOME", "/h"}, {"PYEXT_CACHE_DIR", "/c"}}), "/c");
    EXPECT_EQ(folder({}), std::nullopt);
}

}  // namespace
}  // namespace pyext::settings
