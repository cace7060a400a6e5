#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ipc/record.hpp"
#include "repair/table.hpp"

namespace pyext::repair {

/// Something that has happened in an attempt, and that may explain its failure.
struct Evidence {
    enum class Kind : std::uint8_t {
        exception,      ///< One that ended a Python. `text` has it and its causes, a line each.
        missing,        ///< An import of `subject` failed, which the script may have expected.
        suggested,      ///< The Python side has recognised the cause: `repairs`.
        command,        ///< A compile or link of one of the project's own modules failed.
        stray,          ///< Another compile failed, which may have been meant to.
        cython,         ///< A translation failed.
        cmake,          ///< CMake was run.
        old_cmake,      ///< And it refuses the minimum version that the project names.
        old_cython,     ///< The project was written for a Cython before 3.
        beyond_repair,  ///< `text` has the closing lines.
        repaired,       ///< `repairs` were used on a compile at once.
        pinned_tool,    ///< A build tool has failed, and `repairs` would replace it.
        make,           ///< A program was run that may start compiles of its own.
        symbols,        ///< The module `subject` needs those in `text`, which nothing defines.
        refused,        ///< The wheel has failed its checks. `text` has the closing lines.
        lost,           ///< It has stopped only since the accelerators in `text` would be lost.
        note,           ///< `text` is what the checks have to say of a wheel that passes.
        suspect,        ///< `text` is a line on what in the script may have made it give up.
        last = suspect,
    };

    Kind kind = Kind::exception;
    std::string subject{};
    std::string text{};
    std::vector<Applied> repairs{};

    [[nodiscard]] Strings fields() const;
    void add_to(const ipc::Journal& journal) const { journal.add(ipc::Topic::evidence, fields()); }
};

/// Passes over what is damaged.
[[nodiscard]] std::vector<Evidence> evidence_in(const ipc::Entries& entries);

/// For a process of a failed attempt: adds what only the project's files can tell.
void examine_project(const ipc::Record& attempt);

}  // namespace pyext::repair
