#pragma once

#include <string>
#include <string_view>

#include "toolchain/words.hpp"

// The small programs that find out what a system has.
namespace pyext::toolchain {

/// A program that links only if `function` exists. With no `headers` it declares the function
/// itself, with a type that no built-in has, so that the call is really left to the linker.
std::string function_call_program(std::string_view function, const Strings& headers);

struct FunctionUse {
    bool declare = false;
    bool call = false;
};

/// A `main` that names or calls `function`.
std::string function_use_program(std::string_view function, FunctionUse use);

/// `body` after an `#include <...>` of each of `headers`, ending in a newline.
std::string program_with_headers(std::string_view body, const Strings& headers);

}  // namespace pyext::toolchain
