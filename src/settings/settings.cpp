#include "settings/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/path.hpp"

namespace pyext::settings {
namespace {

constexpr bool flag_only = false;
constexpr long long largest_count = 1'000'000'000;

// clang-format off
constexpr auto setting_rows = std::to_array<Setting>({
    {"python", Kind::text, "PATH|X.Y", "Build for this Python: an interpreter, an environment or a version", flag_only},
    {"host", Kind::choice, "embedded|imported", "Force one way of hosting Python", flag_only},
    {"jobs", Kind::count, "N", "Run up to N jobs at once (default: the usable cores)", true, 'j'},
    {"no-cache", Kind::flag, "", "Neither read nor write the cache"},
    {"cache-dir", Kind::path, "DIR", "Keep the cache in DIR", flag_only},
    {"cache-size", Kind::count, "MB", "Keep the cache below this size (default: 5000)", flag_only},
    {"remote-cache", Kind::url, "URL", "Share results through an HTTP or S3 server, or a folder", flag_only},
    {"remote-cache-write", Kind::flag, "", "Also upload results to the shared cache", flag_only},
    {"remote-cache-signing-key", Kind::path, "FILE", "Sign uploads with this Ed25519 key", flag_only},
    {"remote-cache-public-key", Kind::path, "FILE", "Use only shared results that these keys signed", flag_only},
    {"job-memory", Kind::count, "MB", "Let jobs use this much memory in all (default: what is free)"},
    {"explain", Kind::flag, "", "Say why each thing was built or reused"},
    {"trace", Kind::path, "FILE", "Write a timeline that Perfetto opens"},
    {"compile-commands", Kind::path, "FILE", "Write a compilation database for clangd"},
    {"portable-paths", Kind::flag, "", "Keep folder names out of compiled code"},
    {"isolated", Kind::flag, "", "For build and audit: install the build requirements in an environment of their own", flag_only},
    {"repair", Kind::flag, "", "Repair an old project's build, also in a checkout"},
    {"no-repair", Kind::flag, "", "Never repair a build, not even an sdist's"},
    {"no-pch", Kind::flag, "", "Never make precompiled headers"},
    {"fast", Kind::flag, "", "Leave out Python's -g, and spread long compiles over the cores"},
    {"rebuild", Kind::flag, "", "In an editable install, rebuild extensions on import"},
    {"launcher", Kind::text, "COMMAND", "Run compiles through COMMAND, such as distcc"},
    {"compression-level", Kind::text, "N", "Compress archives from 0 (stored) to 12 (default: 5, and 4 for modules)"},
    {"sandbox", Kind::choice, "namespaces|landlock", "Confine the build", flag_only},
    {"project-root", Kind::path, "DIR", "Give the sandbox a copy of this whole tree", flag_only},
    {"allow-read", Kind::paths, "PATH", "Let the sandbox read PATH", flag_only},
    {"allow-write", Kind::paths, "PATH", "Let the sandbox write PATH", flag_only},
    {"allow-env", Kind::names, "NAME", "Pass the variable NAME into the sandbox", flag_only},
    {"allow-network", Kind::flag, "", "Let the sandbox use the network", flag_only},
    {"max-time", Kind::text, "TIME", "Stop a sandboxed build after TIME (default: 6h)", flag_only},
    {"max-memory", Kind::text, "SIZE", "Bound the sandbox's memory (default: 90% of all)", flag_only},
    {"max-processes", Kind::count, "N", "Bound the sandbox's processes (default: 4096)", flag_only},
    {"max-output", Kind::text, "SIZE", "Bound what the sandbox writes (default: 32G)", flag_only},
});
// clang-format on

[[noreturn]] void reject(const Setting& setting, std::string_view value, std::string_view wanted) {
    throw Error(ErrorKind::usage, fmt::format("--{} (or {}) must be {}, not {}", setting.name,
                                              variable_name(setting), wanted, text::quoted(value)));
}

std::optional<std::string> as_switch(std::string_view value) {
    const std::string word = text::lower(value);
    if (text::is_among(word, {"1", "true", "yes", "on"})) {
        return "1";
    }
    if (text::is_among(word, {"0", "false", "no", "off"})) {
        return "0";
    }
    return std::nullopt;
}

std::string checked_paths(std::string_view value) {
    Strings paths = text::split(value, ":");
    std::erase(paths, "");
    std::ranges::transform(paths, paths.begin(), path::absolute);
    return text::join(paths, ":");
}

bool has_scheme(std::string_view value) {
    const auto [scheme, rest, found] = text::partition(value, "://");
    return found && !text::contains(scheme, "/");
}

std::string checked_url(const Setting& setting, std::string_view value) {
    if (!has_scheme(value)) {
        return value.empty() ? "" : path::absolute(value);
    }
    const auto [spelled, rest, found] = text::partition(value, "://");
    const std::string scheme = text::lower(spelled);
    if (scheme == "file" && rest.starts_with('/')) {
        return path::absolute(rest);
    }
    const std::string shown = without_password(value);
    if (!text::is_among(scheme, {"http", "https", "s3"}) || rest.empty() || rest.starts_with('/')) {
        reject(setting, shown,
               "a folder, or a URL that starts with http://HOST, https://HOST or s3://BUCKET");
    }
    if (rest.find_first_of("?#") != std::string_view::npos) {
        reject(setting, shown, "a URL without ? or # (in a password, write %3F and %23)");
    }
    if (scheme == "s3" && text::contains(text::partition(rest, "/").before, "@")) {
        reject(setting, shown, "a bucket without credentials (set AWS_ACCESS_KEY_ID instead)");
    }
    return scheme + "://" + std::string(rest);
}

std::string checked(const Setting& setting, std::string_view value) {
    switch (setting.kind) {
        case Kind::flag:
            if (const auto state = as_switch(value)) {
                return *state;
            }
            reject(setting, value, "1 or 0");
        case Kind::count:
            if (const auto n = text::to_integer(value); n && *n >= 1 && *n <= largest_count) {
                return std::string(value);
            }
            reject(setting, value, "a whole number, 1 or more");
        case Kind::choice:
            if (as_switch(value) || text::is_among(value, text::split(setting.value_name, "|"))) {
                return as_switch(value).value_or(std::string(value));
            }
            reject(setting, value, text::replace(setting.value_name, "|", " or "));
        case Kind::url:
            return checked_url(setting, value);
        case Kind::path:
            if (has_scheme(value)) {
                reject(setting, without_password(value),
                       setting.name == "cache-dir" ? "a folder (a server goes in --remote-cache)"
                                                   : "a path");
            }
            return path::absolute(value);
        case Kind::paths:
            return checked_paths(value);
        default:
            return std::string(value);
    }
}

bool is_repeatable(const Setting& setting) {
    return setting.kind == Kind::paths || setting.kind == Kind::names;
}

std::optional<std::string> usual_cache_directory(const os::Environment& variables) {
    if (const auto base = os::value_in(variables, "XDG_CACHE_HOME"); path::is_absolute(base)) {
        return path::join(base, "pyext");
    }
    if (const auto home = os::value_in(variables, "HOME"); path::is_absolute(home)) {
        return path::join(home, ".cache", "pyext");
    }
    return std::nullopt;
}

const Setting& row_named(std::string_view name) {
    const Setting* const setting = find(name);
    if (setting == nullptr) {
        throw Error(ErrorKind::internal, "there is no setting " + text::quoted(name));
    }
    return *setting;
}

}  // namespace

std::span<const Setting> table() { return setting_rows; }

const Setting* find(std::string_view name) {
    const auto* const row = std::ranges::find(setting_rows, name, &Setting::name);
    return row == setting_rows.end() ? nullptr : row;
}

std::string variable_name(const Setting& setting) {
    return "PYEXT_" + text::upper(text::replace(setting.name, "-", "_"));
}

std::string without_password(std::string_view url) {
    if (!has_scheme(url)) {
        return std::string(url);
    }
    const auto [scheme, rest, found] = text::partition(url, "://");
    const std::string_view place = rest.substr(rest.rfind('@') + 1);
    return fmt::format("{}://{}", scheme, place.substr(0, place.find_first_of("?#")));
}

Settings::Settings(const os::Environment& variables, const Settings& given)
    : values_(given.values_), usual_cache_directory_(usual_cache_directory(variables)) {
    for (const Setting& setting : setting_rows) {
        const std::string raw = os::value_in(variables, variable_name(setting));
        if (raw.empty()) {
            continue;
        }
        if (const auto flag = values_.find(&setting); flag == values_.end()) {
            values_[&setting] = checked(setting, raw);
        } else if (is_repeatable(setting)) {
            flag->second = checked(setting, raw) + ":" + flag->second;
        }
    }
}

void Settings::set(std::string_view name, std::string_view value) {
    const Setting& setting = row_named(name);
    if (is_repeatable(setting) && text::contains(value, ":")) {
        reject(setting, value, "given once for each item, without a colon");
    }
    Strings items = is_repeatable(setting) ? list(name) : Strings();
    items.push_back(checked(setting, value));
    values_[&setting] = text::join(items, ":");
}

std::optional<std::string> Settings::value(std::string_view name) const {
    const auto found = values_.find(&row_named(name));
    const bool is_set = found != values_.end() && !found->second.empty();
    return is_set ? std::optional(found->second) : std::nullopt;
}

bool Settings::enabled(std::string_view name) const { return value(name).value_or("0") != "0"; }

std::optional<unsigned> Settings::count(std::string_view name) const {
    const auto number = text::to_integer(value(name).value_or(""));
    return number ? std::optional(static_cast<unsigned>(*number)) : std::nullopt;
}

Strings Settings::list(std::string_view name) const {
    Strings items = text::split(value(name).value_or(""), ":");
    std::erase(items, "");
    return items;
}

std::optional<std::string> Settings::cache_directory() const {
    const auto named = value("cache-dir");
    return named ? named : usual_cache_directory_;
}

os::Environment Settings::variables() const {
    os::Environment variables;
    for (const auto& [setting, value] : values_) {
        variables[variable_name(*setting)] = value;
    }
    return variables;
}

}  // namespace pyext::settings
