#include "project/options/config_settings.hpp"

#include <gmock/gmock.h>

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(ConfigSettings, BecomeArgumentsAndVariables) {
    const ConfigSettings config = {{"--global-option", {"-x", "-y"}},
                                   {"verbose", {"False"}},
                                   {"editable_mode", {"strict"}},
                                   {"-j", {"1", "4"}},
                                   {"pyext.no_cache", {}},
                                   {"unknown", {"1"}}};
    const HookArguments hook = translate_config_settings(config);
    EXPECT_THAT(hook.global_args, ElementsAre("-q", "-x", "-y"));
    EXPECT_THAT(hook.editable_args, ElementsAre("--mode", "strict"));
    EXPECT_THAT(with_config_settings({}, config).variables(),
                ElementsAre(Pair("PYEXT_JOBS", "4"), Pair("PYEXT_NO_CACHE", "1")));
}

TEST(ConfigSettings, CanOnlyTightenTheSandbox) {
    EXPECT_THAT(with_config_settings({}, {{"sandbox", {}}}).variables(),
                ElementsAre(Pair("PYEXT_SANDBOX", "1")));
    const settings::Settings before(os::Environment{{"PYEXT_SANDBOX", "namespaces"}});
    for (const char* const key : {"sandbox", "allow-network", "allow_read", "--allow-write",
                                  "allow-env", "project-root", "cache-dir", "python"}) {
        for (const char* const value : {"0", "1"}) {
            EXPECT_EQ(with_config_settings(before, {{key, {value}}}), before) << key;
        }
    }
}

}  // namespace
}  // namespace pyext::project
