#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "exec/workshop.hpp"

/// The cache for work that is no command line, such as a Cython translation. Whoever does the work
/// knows what it reads, and holds a `Pool::Slot` meanwhile.
namespace pyext::exec {

struct OutsideWork {
    Strings read{};
    Strings missed{};  ///< Looked for and not found.
    Strings outputs{};
    std::string text{};
    std::int64_t started_ns = 0;  ///< By `file_clock_ns`, from before the first file was read.
};

struct Recalled {
    std::optional<std::string> text{};  ///< Nothing on a miss.
    Why why{};
};

/// `key` must hold all that decides the result besides the files. On a hit the outputs, which are
/// matched with the stored ones by position, have been written.
[[nodiscard]] Recalled recall(const std::string& key, const Strings& outputs,
                              const std::shared_ptr<const Context>& context, Workshop& workshop);

/// Gives the reason if the result is not kept.
Why memorise(const std::string& key, const OutsideWork& work,
             const std::shared_ptr<const Context>& context, Workshop& workshop);

}  // namespace pyext::exec
