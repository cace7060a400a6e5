#pragma once

#include <string>

/// Where pyext keeps what it knows about a folder such as `build`, which is called the base.
///
/// Scripts list, copy and ship that folder, so the files are in `$XDG_STATE_HOME/pyext`, under the
/// base's identity: they follow a move, and a base that is made anew has none. An extended
/// attribute on the base leads a copy of it to those of the original. Only where that place cannot
/// be written are they in the base, as `.pyext-state-NAME`, like versions 1 and 2.
namespace pyext::commands {

/// The file called `name`, which need not exist. Empty if `base` does not.
[[nodiscard]] std::string state_file_for(const std::string& base, const std::string& name);

/// Moves the state files that are in `base` itself to their place.
void move_state_out_of(const std::string& base);

/// Gives `copy` the state of `base`, for a build whose `XDG_STATE_HOME` is `state_home`.
void carry_state(const std::string& base, const std::string& copy, const std::string& state_home);

/// Deletes the state of every folder in `base`.
void forget_build_state(const std::string& base);

}  // namespace pyext::commands
