#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"

namespace pyext::cli {

/// `pyext NAME ...`. Each lives in a file `NAME_command.cpp`, which registers it:
///
///     const bool cache_is_known = register_subcommand([]() -> Subcommand { return {...}; });
struct Subcommand {
    std::string_view name;
    std::string_view operands;  ///< As help shows them, such as "[PATH]".
    std::string_view summary;   ///< Empty for one that only pyext itself calls.
    std::vector<Option> options;
    /// Returns the exit status. `--help` has been dealt with, and the settings include the
    /// variables.
    int (*run)(const Arguments&) = nullptr;
    OptionPlace option_place = OptionPlace::anywhere;
};

bool register_subcommand(Subcommand (*describe)()) noexcept;
[[nodiscard]] const std::map<std::string_view, Subcommand>& subcommands();

/// Writes to standard output.
void print(std::string_view text);

}  // namespace pyext::cli
