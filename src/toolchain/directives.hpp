#pragma once

#include <string_view>

namespace pyext::toolchain {

/// Takes the next preprocessor line off `code`, with the comments before it, and gives it without
/// its `#`. Empty once anything else comes, or a line that does not plainly end where it seems to.
[[nodiscard]] std::string_view next_directive(std::string_view& code);

}  // namespace pyext::toolchain
