#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/command_lines.hpp"
#include "toolchain/file_names.hpp"

// Predicts a build's commands from data alone. Calling the compiler object's methods would be
// shorter, but a script that overrides one would see the call.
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
    Strings link_arguments;
    std::optional<std::string> language;
    /// The shared object to link. An archive takes too little time to be worth predicting.
    std::optional<std::string> output;
    bool debug = false;
};

/// The compiles of `target` and then, if all its inputs can be told, its link.
std::vector<Strings> forecast(const CompilerState& compiler, const Target& target);

/// What `common_compile_arguments` will give for `target`.
Strings forecast_common_arguments(const CompilerState& compiler, const Target& target);

/// The commands that make each of `objects` from the source at the same index.
std::vector<Strings> forecast_compiles(const CompilerState& compiler, const Strings& sources,
                                       const Strings& objects, const Strings& common_arguments,
                                       const Strings& after);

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
