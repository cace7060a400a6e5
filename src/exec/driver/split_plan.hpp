#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "exec/command/parsed_command.hpp"

namespace pyext::exec {

/// Decides which commands `--fast` may split, from the extensions' sources and flags alone.
/// Thread-safe.
///
/// GCC can turn the partitions of a C source back into a plain object. For C++ only the link can
/// tell which inline functions are shared, and then every edit pays for all the partitions. So C++
/// is split only where it is the one source of its extension.
class SplitPlan {
public:
    /// `actions` belong to one extension: its compiles, and perhaps its link.
    void plan(const std::vector<Action>& actions);
    void forget();

    /// Marks `command`, whose compiler has been recognised, if it may be split.
    void apply(ParsedCommand& command) const;

private:
    mutable std::mutex lock_;
    /// The compiles of extensions with one C++ source, as last seen, by their object's whole path.
    mutable std::map<std::string, Strings> sole_compiles_;
};

}  // namespace pyext::exec
