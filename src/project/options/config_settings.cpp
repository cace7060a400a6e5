#include "project/options/config_settings.hpp"

#include "os/log.hpp"
#include "settings/settings.hpp"

namespace pyext::project {
namespace {

/// `--no_cache`, `no-cache` and `pyext.no-cache` are one key.
std::string plain_config_key(std::string_view key) {
    constexpr std::string_view own_prefix = "pyext.";
    key = text::strip(key, "-");
    key.remove_prefix(key.starts_with(own_prefix) ? own_prefix.size() : 0);
    return key == "j" ? "jobs" : text::replace(key, "_", "-");
}

void add_variable(const settings::Setting& setting, const std::string& value,
                  os::Environment& variables) {
    const bool is_switch =
        setting.kind == settings::Kind::flag || setting.kind == settings::Kind::choice;
    const auto encoded = [&] {
        return settings::encode(setting, is_switch && value.empty() ? "1" : value);
    };
    const bool confines_more = setting.name == "sandbox" && !settings::enabled("sandbox");
    if (setting.is_config_setting || confines_more) {
        variables[settings::variable_name(setting)] = encoded();
    } else {
        log::warning("ignoring the config setting " + text::quoted(setting.name) + ": only " +
                     settings::variable_name(setting) + " can change it");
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
        } else if (const settings::Setting* const setting = settings::find(key)) {
            add_variable(*setting, value, hook.variables);
        }
    }
    extend(hook.global_args, passed_on);
    return hook;
}

}  // namespace pyext::project
