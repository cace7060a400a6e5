#pragma once

#include <dlfcn.h>
#include <fcntl.h>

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

/// The stand-in for an object file that a guessed link should read, or else `path`.
[[nodiscard]] const char* redirect(const char* path, PathBuffer& buffer);

[[nodiscard]] char* find_variable(const char* name);

/// The function that `Hook` hides; null if there is none.
template <auto Hook>
decltype(Hook) hidden_by(const char* name) {
    static void* address = nullptr;
    if (__atomic_load_n(&address, __ATOMIC_RELAXED) == nullptr) {
        __atomic_store_n(&address, ::dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
    }
    return reinterpret_cast<decltype(Hook)>(__atomic_load_n(&address, __ATOMIC_RELAXED));
}

}  // namespace pyext::preload

/// Starts the definition of a function that takes the place of the C library's `name`. The symbol
/// is named by a label, because the library's headers rename and redefine these functions.
#define PYEXT_HOOK(result, name, parameters)                                                     \
    extern "C" [[gnu::visibility("default")]] result pyext_hook##name parameters __asm__(#name); \
    result pyext_hook##name parameters

#define PYEXT_HIDDEN(name) (::pyext::preload::hidden_by<&pyext_hook##name>(#name))
