#pragma once

#include <string>

#include "os/text.hpp"

namespace pyext::toolchain {

/// The dependency file that nvcc would write for the compile `argv`, from the line markers in the
/// `preprocessed` files.
[[nodiscard]] std::string nvcc_dependency_rules(const Strings& argv, const Strings& preprocessed);

}  // namespace pyext::toolchain
