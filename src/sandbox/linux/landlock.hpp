#pragma once

#include "os/descriptor.hpp"
#include "sandbox/policy/policy.hpp"

namespace pyext::sandbox {

/// The kernel's rules for `policy`, using all that this kernel offers. Throws
/// `ErrorKind::platform`, saying what to enable, if it offers too little.
[[nodiscard]] os::Descriptor make_landlock_rules(const Policy& policy);

/// Binds this process, which must have one thread, and its children by `rules`, and gives up every
/// capability. Needs `no_new_privs`.
void enter_landlock(int rules);

}  // namespace pyext::sandbox
