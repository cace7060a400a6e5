#include "os/shared_library.hpp"

#include <dlfcn.h>

#include "os/error.hpp"

namespace pyext::os {
namespace {

void* require_loaded(void* result) {
    if (result == nullptr) {
        const char* const reason = ::dlerror();
        throw Error(ErrorKind::platform, reason == nullptr ? "cannot load a library" : reason);
    }
    return result;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name, Symbols symbols)
    : handle_(require_loaded(::dlopen(
          name.c_str(), RTLD_LAZY | (symbols == Symbols::global ? RTLD_GLOBAL : RTLD_LOCAL)))) {}

void* SharedLibrary::address_of(const char* name) const {
    return require_loaded(::dlsym(handle_, name));
}

}  // namespace pyext::os
