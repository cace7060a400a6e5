#include "project/options/config_settings.hpp"

#include "os/log.hpp"
#include "settings/table.hpp"

namespace pyext::project {
namespace {

/// `--no_cache`, `no-cache` and `pyext.no-cache` are one key.
std::string plain_config_key(std::string_view key) {
    constexpr std::string_view own_prefix = "pyext.";
    key = text::strip(key, "-");
    key.remove_prefix(key.starts_with(own_prefix) ? own_prefix.size() : 0);
    return key == "j" ? "jobs" : text::replace(key, "_", "-");
}

void apply_setting(const settings::Setting& setting, const std::string& value,
                   const settings::Settings& before, settings::Settings& after) {
    const bool is_switch =
        setting.kind == settings::Kind::flag || setting.kind == settings::Kind::choice;
    const bool confines_more =
        setting.field == settings::Field(&settings::Settings::sandbox) && !before.sandbox;
    if (setting.is_config_setting || confines_more) {
        setting.set(after, is_switch && value.empty() ? "1" : value);
    } else {
        log::warning("ignoring the config setting " + text::quoted(setting.name) + ": only " +
                     setting.variable() + " can change it");
    }
}

}  // namespace

HookArguments translate_config_settings(const ConfigSettings& config) {
    HookArguments hook;
    Strings passed_on;
    for (const auto& [given_key, values] : config) {
        const std::string key = plain_config_key(given_key);
        const std::string value = values.empty() ? "" : values.back();
        if (key == "global-option") {
            extend(passed_on, values);
        } else if (key == "build-option") {
            extend(hook.build_args, values);
        } else if (key == "editable-mode" && !value.empty()) {
            hook.editable_args = {"--mode", value};
        } else if (key == "verbose" || key == "quiet") {
            const bool is_off = text::is_among(text::lower(value), {"false", "no", "0", "off"});
            hook.global_args.emplace_back((key == "verbose") == is_off ? "-q" : "-v");
        }
    }
    extend(hook.global_args, passed_on);
    return hook;
}

settings::Settings with_config_settings(const settings::Settings& before,
                                        const ConfigSettings& config) {
    settings::Settings after = before;
    for (const auto& [key, values] : config) {
        if (const settings::Setting* const setting = settings::find(plain_config_key(key))) {
            apply_setting(*setting, values.empty() ? "" : values.back(), before, after);
        }
    }
    return after;
}

}  // namespace pyext::project
