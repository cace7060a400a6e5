#pragma once

#include <optional>
#include <string>

#include "os/environment.hpp"
#include "os/text.hpp"

// A CMake build tree remembers its generator and the paths of its tools, and fails when they have
// changed. Under pip they change with every build, since each has an environment of its own.
namespace pyext::toolchain {

/// What a `cmake` command line says about the tree that it works in.
struct CMakeCall {
    std::string build_dir;
    /// Whether the call names the sources, and so can make the tree again from nothing.
    bool can_start_afresh = false;
    std::optional<std::string> generator;
};

/// Nothing unless `argv`, run in `directory`, configures or builds a tree that can be told.
std::optional<CMakeCall> parse_cmake_call(const Strings& argv, const std::string& directory,
                                          const os::Environment& environment);

/// Makes the tree of `call` usable again, if it would fail. A build tool or launcher that has moved
/// is replaced, and the rest of the configuration kept; for another generator, a lost compiler or a
/// moved tree the configuration is forgotten.
void repair_cmake_tree(const CMakeCall& call, const os::Environment& environment);

/// Repairs the tree of each `cmake` that running `argv`, which may be a shell line, leads to.
void repair_cmake_trees(const Strings& argv, const std::string& directory,
                        const os::Environment& environment);

/// Removes what `cmake --fresh` removes, in `build_dir` and in FetchContent's trees below it.
void forget_cmake_configuration(const std::string& build_dir);

/// The variables to add to `environment` so that CMake runs `jobs` commands at once and compiles
/// and links through `launcher`. Whatever the user has set stays.
os::Environment cmake_variables(const os::Environment& environment, unsigned jobs,
                                const Strings& launcher);

}  // namespace pyext::toolchain
