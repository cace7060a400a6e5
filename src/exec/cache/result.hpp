#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "exec/cache/input_snapshot.hpp"
#include "exec/command/parsed_command.hpp"
#include "store/blob.hpp"

namespace pyext::exec {

/// What a successful command made and said, and what that depended on.
struct Result {
    std::vector<Dependency> dependencies{};
    std::vector<store::Blob> outputs{};
    std::string output_text{};
    std::string error_text{};
    std::string dependency_rules{};  ///< The content of the file that `-MF` names.
    /// The include folders of the Python that it was made for.
    Strings python_folders{};
    /// Those for which no other can stand in. Bit 0 means all, bit 1 the first, and so on.
    std::uint64_t used_python_folders = 0;
    /// Empty if this machine made it; else the `SharedStore::trust` under which it was accepted.
    std::string origin{};

    /// Which of `pieces` some output holds.
    [[nodiscard]] std::set<std::string> mentioned_in_outputs(const Strings& pieces) const;

    /// Ties the result to its folders if an output or the rules name them in a way that would not
    /// follow a move.
    void pin_if_placed(InputSnapshot& snapshot);
    /// Puts the files where `command` would have. False if they are gone or damaged.
    [[nodiscard]] bool publish(const ParsedCommand& command) const;
};

inline constexpr std::string_view entry_tag = "pyext result 3\n";

/// A cache entry for `key`, in which `prefixes` appear as tokens.
[[nodiscard]] std::string encode_entry(const std::string& key, const Result& result,
                                       const PrefixMap& prefixes);
/// Nothing if the bytes are damaged, of another version or for another key.
[[nodiscard]] std::optional<Result> decode_entry(const std::string& key, std::string_view bytes,
                                                 const PrefixMap& prefixes);

}  // namespace pyext::exec
