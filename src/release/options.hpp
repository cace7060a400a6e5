#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "release/platforms.hpp"
#include "settings/settings.hpp"

/// Each option of a release is at once a flag, a `PYEXT_RELEASE_*` variable and a key of
/// `[tool.pyext.release]`, which win in that order.
namespace pyext::release {

struct OptionRow {
    enum class Kind : std::uint8_t {
        text,
        folder,  ///< In the table, relative to the project.
        words,   ///< A list, which commas may separate too.
        lines,   ///< A list whose items may hold commas. In a variable, each has a line.
    };

    std::string_view name;
    Kind kind;
    std::string_view value_name;
    std::string_view help;
    char short_name = '\0';
    bool is_table_key = true;
};

[[nodiscard]] std::span<const OptionRow> option_rows();

enum class CxxRuntime : std::uint8_t { automatic, private_copy, shared };

struct Options {
    std::string project;  ///< Absolute.
    /// For every build: with `[tool.pyext]`, and without what has no place in a release.
    settings::Settings settings;

    Strings pythons{};  ///< Versions or interpreters. Empty for all that the project allows.
    std::vector<const Architecture*> architectures{};
    const Policy* policy = nullptr;
    bool is_policy_named = false;
    Strings libraries{};  ///< Conda's match specifications.
    CxxRuntime cxx_runtime = CxxRuntime::automatic;
    Strings config_settings{};
    std::string test{};
    Strings test_requirements{};
    Strings test_files{};  ///< Relative to the project.
    std::string output{};
    std::string debug_files{};  ///< A folder, or empty.
    std::string channel{};
};

using Flags = std::map<std::string, Strings, std::less<>>;

/// `given` has the flags and variables of the settings table. Throws `ErrorKind::usage`.
[[nodiscard]] Options read_options(const std::string& project, const Flags& flags,
                                   const settings::Settings& given);

}  // namespace pyext::release
