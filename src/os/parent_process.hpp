#pragma once

#include <string>

#include "os/text.hpp"

namespace pyext::os {

/// Each is empty if it cannot be read.
struct ParentProcess {
    Strings argv;
    std::string executable;
    std::string directory;
};

[[nodiscard]] ParentProcess parent_process();

}  // namespace pyext::os
