#pragma once

#include <cstdint>
#include <string>

namespace pyext::os {

/// A library loaded when it is first needed, and never unloaded. Loading late keeps start-up short
/// and lets the script's own modules choose their copies of common dependencies first.
class SharedLibrary {
public:
    enum class Symbols : std::uint8_t { private_to_caller, global };

    /// `name` is a soname or a path. Throws `ErrorKind::platform` with the loader's reason.
    explicit SharedLibrary(const std::string& name, Symbols symbols = Symbols::private_to_caller);

    /// For example `library.function<decltype(zip_open)>("zip_open")`. Throws if it is absent.
    template <typename Function>
    [[nodiscard]] Function* function(const char* name) const {
        return reinterpret_cast<Function*>(address_of(name));
    }

private:
    [[nodiscard]] void* address_of(const char* name) const;

    void* handle_;
};

}  // namespace pyext::os

/// The address of the function `name`, from the library `soname`, or linked in if that is "".
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is an identifier.
#define PYEXT_LIBRARY_FUNCTION(soname, name)                                           \
    [] {                                                                               \
        if constexpr (sizeof(soname) == 1) {                                           \
            return &name;                                                              \
        } else {                                                                       \
            return ::pyext::os::SharedLibrary(soname).function<decltype(name)>(#name); \
        }                                                                              \
    }()
// NOLINTEND(bugprone-macro-parentheses)
