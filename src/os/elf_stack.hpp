#pragma once

#include <string>
#include <string_view>

/// What ELF files of 64 bits say about the stack.
namespace pyext::os {

/// Whether the shared library `file` asks the loader for an executable stack.
[[nodiscard]] bool wants_executable_stack(const std::string& file);

/// Whether an object, or one in an archive, says that its code runs on the stack, as GCC's nested
/// functions do. One that merely lacks the note does not.
[[nodiscard]] bool runs_code_on_stack(std::string_view content);

}  // namespace pyext::os
