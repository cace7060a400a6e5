#include "settings/settings.hpp"

#include <gmock/gmock.h>

#include "settings/table.hpp"
#include "support/scratch.hpp"

namespace pyext::settings {
namespace {

TEST(Settings, AFlagWinsOverItsVariableOrAddsToIt) {
    Settings flags;
    flags.jobs = 3;
    flags.allow_env = {"B"};
    const Settings settings({{"PYEXT_JOBS", "none"},
                             {"PYEXT_ALLOW_ENV", "A"},
                             {"PYEXT_EXPLAIN", "yes"},
                             {"PYEXT_TRACE", ""}},
                            flags);
    EXPECT_EQ(settings.jobs, 3U);
    EXPECT_EQ(settings.allow_env, (Strings{"A", "B"}));
    EXPECT_TRUE(settings.explain);
    EXPECT_FALSE(settings.trace);
    EXPECT_EQ(Settings(settings.variables()), settings);
}

TEST(Settings, RefuseAnInvalidVariable) {
    EXPECT_EQ(
        testing::error_of([] { return Settings(os::Environment{{"PYEXT_NO_CACHE", "maybe"}}); }),
        "--no-cache (or PYEXT_NO_CACHE) must be 1 or 0, not 'maybe'");
}

TEST(Settings, ReadSizesAndTimesWithTheirUnits) {
    const auto with = [](std::string_view name, std::string_view value) {
        Settings settings;
        find(name)->set(settings, value);
        EXPECT_EQ(Settings(settings.variables()), settings);
        return settings;
    };
    EXPECT_EQ(with("max-memory", "512").max_memory, 512U << 20U);
    EXPECT_EQ(with("max-memory", "2 GiB").max_memory, 2U << 30U);
    EXPECT_EQ(with("max-output", "64k").max_output, 64U << 10U);
    EXPECT_EQ(with("max-time", "90").max_time, std::chrono::seconds(90));
    EXPECT_EQ(with("max-time", "2h").max_time, std::chrono::hours(2));
    EXPECT_EQ(with("sandbox", "landlock").sandbox.word, SandboxBackend::landlock);
    for (const char* const wrong : {"", "0", "-1", "1.5G", "lots", "99999999999999999999"}) {
        EXPECT_THROW(with("max-memory", wrong), Error) << wrong;
        EXPECT_THROW(with("max-time", wrong), Error) << wrong;
    }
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
