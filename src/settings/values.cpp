// Reads and spells the value of a setting.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "settings/table.hpp"

namespace pyext::settings {
namespace {

constexpr long long largest_count = 1'000'000'000;

struct Unit {
    std::string_view spellings;
    std::uint64_t factor;
};

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20U;
constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30U;

constexpr auto size_units = std::to_array<Unit>({{"k|kb|kib", 1024},
                                                 {"|m|mb|mib", mebibyte},
                                                 {"g|gb|gib", gibibyte},
                                                 {"t|tb|tib", gibibyte * 1024}});
constexpr auto time_units = std::to_array<Unit>({{"|s", 1}, {"m|min", 60}, {"h", 3600}});

std::optional<std::uint64_t> parse_quantity(std::string_view text, std::span<const Unit> units,
                                            std::uint64_t largest) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const auto number =
        static_cast<std::uint64_t>(text::to_integer(text.substr(0, digits)).value_or(0));
    const std::string suffix = text::lower(text::strip(text.substr(digits)));
    for (const Unit& unit : units) {
        if (text::is_among(suffix, text::split(unit.spellings, "|")) && number > 0 &&
            number <= largest / unit.factor) {
            return number * unit.factor;
        }
    }
    return std::nullopt;
}

[[noreturn]] void reject(const Setting& setting, std::string_view value, std::string_view wanted) {
    throw Error(ErrorKind::usage, fmt::format("--{} (or {}) must be {}, not {}", setting.name,
                                              setting.variable(), wanted, text::quoted(value)));
}

std::string checked_url(const Setting& setting, std::string_view value) {
    const Url url(value);
    if (url.scheme.empty()) {
        return value.empty() ? "" : path::absolute(value);
    }
    if (url.scheme == "file" && url.authority.empty() && !url.path.empty()) {
        return path::absolute(Url::decode(url.path + url.query + url.fragment));
    }
    const std::string shown = url.redacted();
    if (!text::is_among(url.scheme, {"http", "https", "s3", "relay", "relay+s3"}) ||
        url.authority.empty()) {
        reject(setting, shown,
               "a folder, or a URL that starts with http://HOST, https://HOST or s3://BUCKET");
    }
    if (!url.query.empty() || !url.fragment.empty()) {
        reject(setting, shown, "a URL without ? or # (in a password, write %3F and %23)");
    }
    if (url.scheme == "s3" && text::contains(url.authority, "@")) {
        reject(setting, shown, "a bucket without credentials (set AWS_ACCESS_KEY_ID instead)");
    }
    return url.str();
}

std::optional<bool> as_switch(std::string_view value) {
    const std::string word = text::lower(value);
    if (text::is_among(word, {"1", "true", "yes", "on"})) {
        return true;
    }
    return text::is_among(word, {"0", "false", "no", "off"}) ? std::optional(false) : std::nullopt;
}

void read(const Setting& setting, std::string_view value, Flag& flag) {
    const auto state = as_switch(value);
    if (!state) {
        reject(setting, value, "1 or 0");
    }
    flag = *state;
}

template <typename Word>
void read(const Setting& setting, std::string_view value, Choice<Word>& choice) {
    const Strings words = text::split(setting.value_name, "|");
    const auto word = std::ranges::find(words, value);
    if (word == words.end() && !as_switch(value)) {
        reject(setting, value, text::join(words, " or "));
    }
    choice = as_switch(value).value_or(true);
    choice.word =
        word == words.end() ? std::nullopt : std::optional(static_cast<Word>(word - words.begin()));
}

void read(const Setting& setting, std::string_view value, std::optional<unsigned>& number) {
    constexpr long long highest_level = 12;
    const bool is_level = setting.kind == Kind::level;
    const long long given =
        is_level && value == "stored" ? 0 : text::to_integer(value).value_or(-1);
    if (is_level ? given < 0 || given > highest_level : given < 1 || given > largest_count) {
        reject(setting, value,
               is_level                     ? "'stored' or from 0 to 12"
               : setting.value_name == "MB" ? "a whole number of MB, 1 or more"
                                            : "a whole number, 1 or more");
    }
    number = static_cast<unsigned>(given);
}

void read(const Setting& setting, std::string_view value, std::optional<std::uint64_t>& bytes) {
    bytes = parse_quantity(value, size_units, std::uint64_t{1} << 60U);
    if (!bytes) {
        reject(setting, value, "a size such as 512M or 8G");
    }
}

void read(const Setting& setting, std::string_view value,
          std::optional<std::chrono::seconds>& time) {
    const auto seconds = parse_quantity(value, time_units, largest_count);
    if (!seconds) {
        reject(setting, value, "a time such as 90s, 30m or 2h");
    }
    time = std::chrono::seconds(*seconds);
}

void read(const Setting& setting, std::string_view value, std::optional<std::string>& words) {
    if (setting.kind == Kind::path && !Url(value).scheme.empty()) {
        reject(setting, Url(value).redacted(),
               setting.field == Field(&Settings::cache_dir)
                   ? "a folder (a server goes in --remote-cache)"
                   : "a path");
    }
    words = setting.kind == Kind::url    ? checked_url(setting, value)
            : setting.kind == Kind::path ? path::absolute(value)
                                         : std::string(value);
    if (words->empty()) {
        words.reset();
    }
}

void read(const Setting& setting, std::string_view value, Strings& items) {
    if (text::contains(value, ":")) {
        reject(setting, value, "given once for each item, without a colon");
    }
    if (!value.empty()) {
        items.push_back(setting.kind == Kind::paths ? path::absolute(value) : std::string(value));
    }
}

std::string spelling(const Flag& flag) { return flag.is_given() ? (flag ? "1" : "0") : ""; }
std::string spelling(const Strings& items) { return text::join(items, ":"); }
std::string spelling(const std::string& words) { return words; }
std::string spelling(unsigned number) { return std::to_string(number); }
std::string spelling(std::uint64_t bytes) { return fmt::format("{}k", bytes / 1024); }
std::string spelling(std::chrono::seconds time) { return fmt::format("{}s", time.count()); }

template <typename Value>
std::string spelling(const std::optional<Value>& value) {
    return value ? spelling(*value) : "";
}

}  // namespace

void Setting::set(Settings& settings, std::string_view value) const {
    std::visit([&](auto member) { read(*this, value, settings.*member); }, field);
}

std::string Setting::spelled(const Settings& settings) const {
    const auto spell = [&](auto member) {
        const auto& value = settings.*member;
        if constexpr (requires { value.word; }) {
            if (value && value.word) {
                return text::split(value_name, "|").at(static_cast<std::size_t>(*value.word));
            }
        }
        return spelling(value);
    };
    return std::visit(spell, field);
}

}  // namespace pyext::settings
