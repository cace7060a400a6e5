#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/command_lines.hpp"
#include "toolchain/file_names.hpp"

/// A compiler object and the targets that it builds, as plain data.
namespace pyext::toolchain {

/// The settings that both a compiler object and a target carry. The target's come first.
struct SearchSettings {
    std::vector<Macro> macros;
    Strings include_dirs;
    Strings libraries;
    Strings library_dirs;
    Strings runtime_library_dirs;
    Strings objects;
};

struct CompilerState {
    Strings compiler_so;
    Strings compiler_so_cxx;
    Linkers linkers;
    SearchSettings settings;
    ObjectSuffixes object_suffixes;
    Languages languages;
    Variables python;
};

/// An extension, or a library of build_clib.
struct Target {
    Strings sources;
    std::string build_temp;
    /// Objects that go elsewhere than their usual place: see `private_objects`.
    std::map<std::string, std::string> moved_objects;
    SearchSettings settings;
    Strings compile_arguments;
    Strings nvcc_arguments;  ///< As torch takes them from `extra_compile_args`.
    Strings link_arguments;
    std::optional<std::string> language;
    /// The shared object to link. An archive takes too little time to be worth predicting.
    std::optional<std::string> output;
    bool debug = false;
};

/// Where the object of `source` goes unless it is moved; nothing if the compiler cannot make one.
std::optional<std::string> usual_object(const CompilerState& compiler, const Target& target,
                                        const std::string& source);
const Strings& compiler_for(const CompilerState& compiler, const std::string& source);

/// The variable, CFLAGS or CXXFLAGS, that has left some source without any -O flag by replacing
/// Python's own flags, if that has happened.
std::optional<std::string> variable_that_dropped_optimisation(const CompilerState& compiler,
                                                              const std::vector<Target>& targets,
                                                              const Variables& environment);

/// Gives every target its own objects (difference 1). The first target to need an object keeps the
/// usual path; for each later one the result maps that path to one under a folder of its own, with
/// the same base name. Objects whose path reaches the output (split DWARF, coverage) never move.
std::vector<std::map<std::string, std::string>> private_objects(const CompilerState& compiler,
                                                                const std::vector<Target>& targets);

}  // namespace pyext::toolchain
