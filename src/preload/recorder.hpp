#pragma once

#include <fcntl.h>

#include "preload/hooking.hpp"
#include "preload/log_format.hpp"

/// Runs inside compilers, possibly before their start-up code or between vfork and exec. So it uses
/// no heap, no lock and no C++ runtime, and it leaves `errno` as it was.
namespace pyext::preload {

using PathBuffer = std::array<char, longest_path + 32>;

/// Records something that is not a path.
void note(Operation operation, const char* subject = "");
/// Records a path relative to `directory`. With an open `descriptor`, also the file's status.
void note_path(Operation operation, int directory, const char* path, Answer answer,
               int descriptor = -1);
void note_resolution(const char* path, const char* real);
void note_change_of_directory();

/// The meaning of a call's result, from `errno` if it failed.
[[nodiscard]] Answer answer_of(bool succeeded);

/// The substitute for an object file that a guessed link should read, or else `path`.
[[nodiscard]] const char* redirect(const char* path, PathBuffer& buffer);

[[nodiscard]] char* find_variable(const char* name);

}  // namespace pyext::preload
