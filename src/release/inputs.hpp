#pragma once

#include <set>
#include <string>

#include "ipc/journal.hpp"
#include "release/targets.hpp"

/// Judges a build by what its compiles and links were seen to do.
namespace pyext::release {

/// Whole paths, from the journal of a build.
struct Inputs {
    explicit Inputs(const ipc::Entries& journal);

    std::set<std::string> read;     ///< With links resolved.
    std::set<std::string> written;  ///< The same.
    std::set<std::string> missing;  ///< Looked for, and at no time found.
    std::set<std::string> for_this_processor;
    std::set<std::string> untraced;    ///< Sources for which `read` is not the whole truth.
    std::set<std::string> extensions;  ///< The names of those that the script has declared.
};

/// The files that were read from outside the toolchain, the target's Python, the project's
/// libraries, CMake, the build's environment and the folder that has its copy and its temporary
/// files.
[[nodiscard]] Strings host_files(const Inputs& inputs, const Target& target,
                                 const std::string& own_folder);

/// The shared libraries that were read, by whether a package in the build's environment has them.
struct LinkedLibraries {
    Strings of_packages{};
    Strings others{};
};
[[nodiscard]] LinkedLibraries linked_libraries(const Inputs& inputs);

}  // namespace pyext::release
