#pragma once

#include <string>
#include <vector>

#include "toolchain/words.hpp"

namespace pyext::toolchain {

struct SwigOptions {
    /// From the command line. If there are any, the extension's are not passed to SWIG.
    Strings of_command;
    Strings of_extension;
    bool cxx = false;
};

struct SwigPlan {
    /// The sources, with each interface file replaced by its wrapper.
    Strings sources;
    /// SWIG's arguments for each interface file, without the program.
    std::vector<Strings> runs;
};

SwigPlan plan_swig(Strings sources, const SwigOptions& options);

}  // namespace pyext::toolchain
