#pragma once

#include <string_view>

namespace pyext::toolchain {

/// Takes the next preprocessor line off `code`, with the comments before it, and gives it without
/// its `#`. Empty once anything else comes, or a line that does not plainly end where it seems to.
[[nodiscard]] std::string_view next_directive(std::string_view& code);

/// Whether `code` seems to bind a variable to a register. GCC forgets that in a precompiled header,
/// and in the partitions that do not use the variable.
[[nodiscard]] bool reserves_register(std::string_view code);

}  // namespace pyext::toolchain
