#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/command_lines.hpp"
#include "toolchain/executables.hpp"
#include "toolchain/words.hpp"

// The part of make's syntax that Python's Makefile and `Setup` files use. The functions take
// logical lines: comments removed and continued lines joined.
namespace pyext::toolchain {

/// The `NAME = value` lines, with `$(NAME)` and `${NAME}` expanded. A name that the lines do not
/// define comes from `environment`, or is empty. Variables that refer to themselves are left out,
/// as are those with another use of `$` at their end, such as `$@`.
std::map<std::string, std::string> makefile_variables(const Strings& lines,
                                                      const Variables& environment);

/// `text` with each reference replaced by its value, or by nothing.
std::string expand_make_references(std::string_view text, const Variables& variables);

/// One line of a `Setup` file.
struct SetupModule {
    std::string name;
    /// Keyed by the Extension attribute that they belong in.
    std::map<std::string, Strings> lists;
    std::vector<Macro> define_macros;
    Strings not_understood;
};

std::vector<SetupModule> setup_file_modules(const Strings& lines, const Variables& environment);

}  // namespace pyext::toolchain
