#pragma once

#include <set>

#include "release/targets.hpp"
#include "standards/core_metadata.hpp"

/// The builds of a release. Each is for a fork of its own, since it changes the process's
/// variables.
namespace pyext::release {

/// What all the builds of one release have in common.
struct Workspace {
    const Options& options;
    std::string scratch;  ///< Holds the archives until they are delivered.
    ipc::Slots slots;
};

struct Sdist {
    std::string file;
    std::set<std::string> extensions;  ///< Those that the script has declared for it.
    std::string built_for;             ///< The label of a target.
    standards::MetadataFields fields{};

    /// From what `build_sdist` gives. Throws unless an index would take it as a release.
    Sdist(const Strings& built, const Target& target);
    /// Empty if it has none.
    [[nodiscard]] std::string field(std::string_view attribute) const;
};

/// A wheel as the backend has made it.
struct BuiltWheel {
    std::string file{};
    bool has_private_runtime = false;
    /// A binary that keeps a shared libstdc++, though that is newer than the policy allows.
    std::string sharing_cxx{};
    Strings library_folders{};    ///< From which links have read shared libraries.
    Strings package_libraries{};  ///< The names of those that other Python packages bring.
    Strings compiled_in{};        ///< The conda packages whose headers or static libraries it has.

    [[nodiscard]] Strings fields() const;
    [[nodiscard]] static BuiltWheel from(const Strings& fields);
};

/// Gives its path, and then its extensions.
[[nodiscard]] Strings build_sdist(const Workspace& workspace, const Target& target);

struct WheelOrder {
    const Sdist& sdist;
    const Target& target;
    /// The oldest Python of the release. Cython's output under that serves them all.
    std::string first_python;
    /// Whether the first Python's wheel has a private C++ runtime, and so this one gets it too.
    /// That spares most builds a second link. Nothing if it is not yet known, and `wait` is false.
    std::function<std::optional<bool>(bool wait)> follows_private_runtime;
    std::string log;  ///< Where this process's output goes.
};
/// Throws if the build fails, or has done what no release may.
[[nodiscard]] BuiltWheel build_wheel(const Workspace& workspace, const WheelOrder& order);

}  // namespace pyext::release
