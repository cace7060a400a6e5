#include "cli/arguments.hpp"

#include <algorithm>

#include "driver/run/run.hpp"
#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "project/options/config_settings.hpp"
#include "settings/table.hpp"

namespace pyext::cli {
namespace {

/// An option as typed: `--name`, `--name=value`, `-x` or `-xvalue`.
struct Typed {
    std::string spelling;
    std::optional<std::string> value;
};

Typed split_option(const std::string& word) {
    if (word.starts_with("--")) {
        const auto [name, value, found] = text::partition(word, "=");
        return {std::string(name), found ? std::optional<std::string>(value) : std::nullopt};
    }
    return {word.substr(0, 2), word.size() > 2 ? std::optional(word.substr(2)) : std::nullopt};
}

/// No abbreviations: each one accepted today would have to keep working as options are added.
const Option& find_option(const std::vector<Option>& options, const std::string& spelling) {
    Strings names;
    for (const Option& option : options) {
        names.push_back("--" + std::string(option.name));
        if (spelling == names.back() || spelling == std::string{'-', option.short_name} ||
            (!option.alias.empty() && spelling == "--" + std::string(option.alias))) {
            return option;
        }
    }
    const auto near = text::nearest(spelling, names);
    throw Error(ErrorKind::usage, "unknown option " + text::quoted(spelling))
        .with_hint(near ? "did you mean " + *near + "?"
                        : "see pyext --help, or pyext help COMMAND; a script's own options go "
                          "after its name");
}

/// The values are not shown, since one may hold a password.
Error given_twice(std::string_view name) {
    return Error(ErrorKind::usage,
                 "--" + std::string(name) + " was given twice, with different values")
        .with_hint("it takes one value; remove the other");
}

void record(const Option& option, const Typed& typed, Arguments& parsed) {
    if (const settings::Setting* const setting = settings::find(option.name)) {
        const std::string before = setting->spelled(parsed.settings);
        setting->set(parsed.settings, typed.value.value_or("1"));
        if (!before.empty() && !setting->is_repeatable() &&
            before != setting->spelled(parsed.settings)) {
            throw given_twice(option.name);
        }
    } else if (typed.value && option.value_name.empty()) {
        throw Error(ErrorKind::usage, typed.spelling + " takes no value");
    } else {
        parsed.uses[std::string(option.name)].push_back(typed.value.value_or(""));
    }
}

/// Reads the option at `word`, and moves on to its value if that is a word of its own.
const Option& read_option(const std::vector<Option>& known, Strings::const_iterator& word,
                          Strings::const_iterator end, Arguments& parsed) {
    Typed typed = split_option(*word);
    const Option* option = &find_option(known, typed.spelling);
    // `-wn` is `-w -n`.
    while (!word->starts_with("--") && option->value_name.empty() && typed.value &&
           text::is_alpha(typed.value->front())) {
        record(*option, {typed.spelling, std::nullopt}, parsed);
        typed = split_option("-" + *typed.value);
        option = &find_option(known, typed.spelling);
    }
    const settings::Setting* const setting = settings::find(option->name);
    const bool is_choice = setting != nullptr && setting->kind == settings::Kind::choice;
    if (!typed.value && !option->value_name.empty() && !is_choice) {
        if (++word == end) {
            throw Error(ErrorKind::usage,
                        typed.spelling + " needs " + std::string(option->value_name));
        }
        typed.value = *word;
    }
    record(*option, typed, parsed);
    return *option;
}

}  // namespace

std::optional<std::string> Arguments::value(std::string_view name) const {
    const Strings given = values(name);
    if (std::ranges::adjacent_find(given, std::not_equal_to()) != given.end()) {
        throw given_twice(name);
    }
    return given.empty() ? std::nullopt : std::optional(given.front());
}

Strings Arguments::values(std::string_view name) const {
    const auto found = uses.find(name);
    return found == uses.end() ? Strings() : found->second;
}

settings::Settings with_sandbox_settled(settings::Settings settings,
                                        const Strings& config_settings) {
    for (const std::string& setting : config_settings) {
        const auto [key, value, found] = text::partition(setting, "=");
        if (key.ends_with("sandbox") && !settings.sandbox) {
            settings =
                project::with_config_settings(settings, {{std::string(key), {std::string(value)}}});
        }
    }
    for (const settings::Setting& row : settings::table()) {
        if (!settings.sandbox && (row.name.starts_with("allow-") || row.name.starts_with("max-")) &&
            !row.spelled(settings).empty() && !os::get_variable(row.variable().c_str()) &&
            !driver::outer_run()) {
            const std::string flag = "--" + std::string(row.name);
            if (row.name.starts_with("max-")) {
                throw Error(ErrorKind::usage, flag + " needs --sandbox");
            }
            log::write(log::Level::warning,
                       "pyext: warning: " + flag + " does nothing without --sandbox");
        }
    }
    return settings;
}

std::vector<Option> setting_options() {
    std::vector<Option> options;
    for (const settings::Setting& row : settings::table()) {
        options.push_back({row.name, row.value_name, row.help, row.short_name});
    }
    return options;
}

Arguments parse_arguments(const Strings& words, const std::vector<Option>& options,
                          OptionPlace place, settings::Settings given) {
    std::vector<Option> known = options;
    std::ranges::copy(setting_options(), std::back_inserter(known));

    Arguments parsed{.settings = std::move(given)};
    auto word = words.begin();
    for (; word != words.end() && *word != "--"; ++word) {
        if (word->size() < 2 || !word->starts_with('-')) {
            if (place == OptionPlace::before_operands) {
                break;
            }
            parsed.operands.push_back(*word);
            continue;
        }
        if (read_option(known, word, words.end(), parsed).ends_options) {
            parsed.operands.insert(parsed.operands.end(), word + 1, words.end());
            return parsed;
        }
    }
    const bool at_separator = word != words.end() && *word == "--";
    parsed.operands.insert(parsed.operands.end(), at_separator ? word + 1 : word, words.end());
    return parsed;
}

}  // namespace pyext::cli
