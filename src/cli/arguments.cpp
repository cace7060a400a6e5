#include "cli/arguments.hpp"

#include <algorithm>

#include "os/error.hpp"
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
        if (spelling == names.back() || spelling == std::string{'-', option.short_name}) {
            return option;
        }
    }
    const auto near = text::nearest(spelling, names);
    throw Error(ErrorKind::usage, "unknown option " + text::quoted(spelling))
        .with_hint(near ? "did you mean " + *near + "?"
                        : "see pyext --help; a script's own options go after its name");
}

}  // namespace

std::optional<std::string> Arguments::value(std::string_view name) const {
    const auto found = options.find(name);
    return found == options.end() ? std::nullopt : std::optional(found->second);
}

Strings Arguments::values(std::string_view name) const {
    const auto found = uses.find(name);
    return found == uses.end() ? Strings() : found->second;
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
        auto [spelling, value] = split_option(*word);
        const Option& option = find_option(known, spelling);
        const settings::Setting* const setting = settings::find(option.name);
        const bool is_choice = setting != nullptr && setting->kind == settings::Kind::choice;
        if (!value && !option.value_name.empty() && !is_choice) {
            if (++word == words.end()) {
                throw Error(ErrorKind::usage,
                            spelling + " needs " + std::string(option.value_name));
            }
            value = *word;
        }
        if (setting != nullptr) {
            setting->set(parsed.settings, value.value_or("1"));
        } else if (value && option.value_name.empty()) {
            throw Error(ErrorKind::usage, spelling + " takes no value");
        } else {
            parsed.options[std::string(option.name)] = value.value_or("");
            parsed.uses[std::string(option.name)].push_back(value.value_or(""));
        }
    }
    const bool at_separator = word != words.end() && *word == "--";
    parsed.operands.insert(parsed.operands.end(), at_separator ? word + 1 : word, words.end());
    return parsed;
}

}  // namespace pyext::cli
