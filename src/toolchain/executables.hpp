#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "toolchain/words.hpp"

namespace pyext::toolchain {

/// Looks a variable up, in Python's build configuration or in the environment.
using Variables = std::function<std::optional<std::string>(const std::string& name)>;

/// The command of each role (`compiler_so`, `linker_so`, `archiver`...), not yet split into words:
/// what Python was built with, changed by CC, CXX, CPP, CFLAGS, CXXFLAGS, CPPFLAGS, LDFLAGS,
/// LDSHARED, LDCXXSHARED, AR and ARFLAGS. Throws a platform error if Python lacks a setting.
std::map<std::string, std::string> configured_executables(const Variables& python,
                                                          const Variables& environment);

/// For `--fast`: one of Python's recorded settings, without the flags for debug information.
[[nodiscard]] std::string without_debug_flags(const std::string& flags);

}  // namespace pyext::toolchain
