#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"
#include "settings/settings.hpp"

namespace pyext::cli {

/// An option that is not a row of the settings table.
struct Option {
    std::string_view name;
    std::string_view value_name;  ///< Empty for a flag.
    std::string_view help;
    char short_name = '\0';
    std::string_view alias{};   ///< A second long name.
    bool ends_options = false;  ///< The words after it are operands.
};

struct Arguments {
    /// Every value of each option given, by long name, with "" for a flag.
    std::map<std::string, Strings, std::less<>> uses;
    Strings operands;
    settings::Settings settings;

    [[nodiscard]] bool has(std::string_view name) const { return uses.contains(name); }
    /// For an option that takes one value. Throws `ErrorKind::usage` if it was given two.
    [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
    [[nodiscard]] Strings values(std::string_view name) const;
};

enum class OptionPlace : std::uint8_t { before_operands, anywhere };

/// Parses `words`, which do not include the program's name. Every row of the settings table is
/// accepted too, and is added to those `given` before. Throws `ErrorKind::usage`.
[[nodiscard]] Arguments parse_arguments(const Strings& words, const std::vector<Option>& options,
                                        OptionPlace place, settings::Settings given = {});

/// Turns the sandbox on if one of `config_settings`, each KEY=VALUE, asks for it. Then throws
/// `ErrorKind::usage` if there is none, though a flag has set a limit for it.
[[nodiscard]] settings::Settings with_sandbox_settled(settings::Settings settings,
                                                      const Strings& config_settings = {});

/// The settings table, as options to describe in help.
[[nodiscard]] std::vector<Option> setting_options();

}  // namespace pyext::cli
