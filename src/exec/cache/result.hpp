#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exec/cache/input_snapshot.hpp"

namespace pyext::exec {

struct Output {
    std::string digest{};
    bool is_executable = false;
    std::string file{};  ///< Where the bytes are at present. Not stored.

    /// Describes the file at `path`. Throws if it cannot be read.
    [[nodiscard]] static Output of(const std::string& path);
    /// If `path` has these bytes already, gives it the present time, as if it had been written.
    /// Replacing a file costs far more.
    [[nodiscard]] bool refresh(const std::string& path) const;
    /// Puts the bytes at `path`, whole or not at all. False if they are gone or damaged; throws if
    /// `path` cannot be written.
    [[nodiscard]] bool publish(const std::string& path) const;
};

/// What a successful command made and said, and what that depended on.
struct Result {
    std::vector<Dependency> dependencies{};
    std::vector<Output> outputs{};
    std::string output_text{};
    std::string error_text{};
    std::string dependency_rules{};  ///< The content of the file that `-MF` names.

    /// Ties the result to its folders if an output or the rules name them in a way that would not
    /// follow a move.
    void pin_if_placed(InputSnapshot& snapshot);
};

inline constexpr std::string_view entry_tag = "pyext result 1\n";

/// A cache entry, in which `prefixes` appear as tokens.
[[nodiscard]] std::string encode_entry(const Result& result, const PrefixMap& prefixes);
/// Nothing if the bytes are damaged or of another version.
[[nodiscard]] std::optional<Result> decode_entry(std::string_view bytes, const PrefixMap& prefixes);

}  // namespace pyext::exec
