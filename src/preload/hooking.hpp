#pragma once

#include <dlfcn.h>

/// How a preloaded library takes the place of a function of the C library.
namespace pyext::preload {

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
