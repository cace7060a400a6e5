#pragma once

#include <map>
#include <string>

#include "exec/cache/input_snapshot.hpp"
#include "exec/command/parsed_command.hpp"

namespace pyext::exec {

/// All that is known about a command before it runs. What it reads besides is learnt by watching
/// it.
struct Key {
    Key(const ParsedCommand& command, InputSnapshot& snapshot);

    /// The digest and the explanation both come from these, so they cannot disagree.
    Strings lines;
    /// The lines have a number in place of each of these; see python_folders.hpp.
    Strings python_folders;
    /// Of the lines alone. A result under it must be checked against the folders.
    std::string address;
    std::string digest;
    /// The digest of each file that the command names as an input.
    std::map<std::string, std::string> inputs;
    /// Why the lines are not the whole story.
    Why doubt{};

    /// For the record of a run of `command` that left its outputs in place.
    [[nodiscard]] std::string in_place(const ParsedCommand& command, InputSnapshot& snapshot) const;

    /// How this differs from the key that had `earlier` as its lines; no reason if it does not.
    [[nodiscard]] Why difference_from(const Strings& earlier, const PrefixMap& prefixes) const;
};

}  // namespace pyext::exec
