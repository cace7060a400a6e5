#pragma once

#include <optional>
#include <string>

#include "os/text.hpp"

/// Running a compile's command again, to learn something and write nothing.
namespace pyext::repair {

struct CompilerAnswer {
    bool is_accepted = false;
    std::string output;
    std::string errors;  ///< In English.
};

/// Runs `argv` without what names its outputs or hides a warning, and with `flags` last.
[[nodiscard]] CompilerAnswer ask_compiler(const Strings& argv, const Strings& flags);

}  // namespace pyext::repair
