#pragma once

#include "support/variables.hpp"
#include "toolchain/build_target.hpp"

namespace pyext::testing {

inline toolchain::CompilerState plain_compiler() {
    toolchain::CompilerState compiler;
    compiler.compiler_so = {"cc"};
    compiler.compiler_so_cxx = {"c++"};
    compiler.linkers = {{"cc", "-shared"}, {"c++", "-shared"}, {"cc"}, {"c++"}, {"c++"}};
    compiler.object_suffixes = {{".c", ".o"}, {".cpp", ".o"}};
    compiler.languages = {{{".c", "c"}, {".cpp", "c++"}}, {"c++", "c"}};
    compiler.python = variables({{"CFLAGS", "-O3"}});
    return compiler;
}

inline toolchain::Target target_of(Strings sources, Strings compile_arguments = {}) {
    toolchain::Target target;
    target.sources = std::move(sources);
    target.compile_arguments = std::move(compile_arguments);
    target.build_temp = "t";
    target.output = "m.so";
    return target;
}

}  // namespace pyext::testing
