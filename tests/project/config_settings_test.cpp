#include "project/options/config_settings.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(ConfigSettings, BecomeArgumentsAndVariables) {
    const HookArguments hook = translate_config_settings({{"--global-option", {"-x", "-y"}},
                                                          {"verbose", {"False"}},
                                                          {"editable_mode", {"strict"}},
                                                          {"-j", {"1", "4"}},
                                                          {"pyext.no_cache", {}},
                                                          {"unknown", {"1"}}});
    EXPECT_THAT(hook.global_args, ElementsAre("-q", "-x", "-y"));
    EXPECT_THAT(hook.editable_args, ElementsAre("--mode", "strict"));
    EXPECT_THAT(hook.variables, ElementsAre(Pair("PYEXT_JOBS", "4"), Pair("PYEXT_NO_CACHE", "1")));
}

TEST(ConfigSettings, CanOnlyTightenTheSandbox) {
    EXPECT_THAT(translate_config_settings({{"sandbox", {}}}).variables,
                ElementsAre(Pair("PYEXT_SANDBOX", "1")));
    ::setenv("PYEXT_SANDBOX", "namespaces", 1);
    for (const char* const key : {"sandbox", "allow-network", "allow_read", "--allow-write",
                                  "allow-env", "project-root", "cache-dir", "python"}) {
        for (const char* const value : {"0", "1"}) {
            EXPECT_TRUE(translate_config_settings({{key, {value}}}).variables.empty()) << key;
        }
    }
    ::unsetenv("PYEXT_SANDBOX");
}

}  // namespace
}  // namespace pyext::project
