#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/text.hpp"
#include "repair/table.hpp"

namespace pyext::repair {

/// Something that has happened in a build, and that may explain its failure.
struct Clue {
    enum class Kind : std::uint8_t {
        exception,  ///< One that ended a Python. `text` has it and its causes, a line each.
        missing,    ///< An import of `subject` failed, which the script may have expected.
        suggested,  ///< The Python side has recognised the cause: `repairs`.
        command,    ///< A compile or link of one of the project's own modules failed.
        stray,      ///< Another compile failed, which may have been meant to.
        cython,     ///< A translation failed.
        cmake,      ///< CMake was run.
        dead_end,   ///< `text` has the closing lines.
        repaired,   ///< A process below has used `repairs` on a compile.
        make,       ///< A program was run that may start compiles of its own.
    };

    Kind kind = Kind::exception;
    std::string subject{};
    std::string text{};
    std::vector<Applied> repairs{};
};

/// Encoded clues may be appended to one another. They are plain text, since a variable holds some.
[[nodiscard]] std::string encode_clue(const Clue& clue);
/// Passes over what is damaged, and over repairs that are not in the table.
[[nodiscard]] std::vector<Clue> decode_clues(std::string_view lines);

}  // namespace pyext::repair
