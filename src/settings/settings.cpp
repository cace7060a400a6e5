#include "settings/settings.hpp"

#include "os/path.hpp"
#include "settings/table.hpp"

namespace pyext::settings {
namespace {

std::optional<std::string> usual_cache_directory(const os::Environment& variables) {
    if (const auto base = os::value_in(variables, "XDG_CACHE_HOME"); path::is_absolute(base)) {
        return path::join(base, "pyext");
    }
    if (const auto home = os::value_in(variables, "HOME"); path::is_absolute(home)) {
        return path::join(home, ".cache", "pyext");
    }
    return std::nullopt;
}

}  // namespace

Settings::Settings(const os::Environment& variables, const Settings& given)
    : usual_cache_directory_(usual_cache_directory(variables)) {
    for (const Setting& setting : table()) {
        const std::string variable = os::value_in(variables, setting.variable());
        const std::string flag = setting.spelled(given);
        if (setting.is_repeatable()) {
            for (const std::string& item : text::split(variable + ":" + flag, ":")) {
                setting.set(*this, item);
            }
        } else if (!flag.empty()) {
            std::visit([&](auto member) { this->*member = given.*member; }, setting.field);
        } else if (!variable.empty()) {
            setting.set(*this, variable);
        }
    }
}

os::Environment Settings::variables() const {
    os::Environment variables;
    for (const Setting& setting : table()) {
        if (std::string value = setting.spelled(*this); !value.empty()) {
            variables[setting.variable()] = std::move(value);
        }
    }
    return variables;
}

}  // namespace pyext::settings
