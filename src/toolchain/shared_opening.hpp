#pragma once

#include <map>
#include <optional>
#include <string>

#include "os/text.hpp"

/// The preprocessor lines with which several C sources of one folder open. They are compiled once,
/// into a precompiled header, and each source is then compiled without them.
namespace pyext::toolchain {

/// For each of `sources` that shares an opening with `fewest` or more, itself included. That of
/// the longest source in each group is empty.
[[nodiscard]] std::map<std::string, std::string> shared_openings(const Strings& sources,
                                                                 std::size_t fewest);

/// `code` with blanks in the place of `opening`, so that its lines keep their numbers. Nothing if
/// it opens otherwise.
[[nodiscard]] std::optional<std::string> without_opening(std::string_view code,
                                                         std::string_view opening);

/// Whether an opening is long enough to pay, and leaves the compiler in no state that a
/// precompiled header could lose. `preprocessed` is the output of `-E` for the file `name`.
[[nodiscard]] bool suits_precompiling(std::string_view preprocessed, std::string_view name);

}  // namespace pyext::toolchain
