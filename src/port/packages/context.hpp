#pragma once

#include "os/temporary.hpp"
#include "port/input/input.hpp"
#include "port/packages/memo.hpp"
#include "sources/installer.hpp"
#include "store/kept_folders.hpp"

namespace pyext::port {

/// What all parts of one run share.
struct Context {
    /// Turns the sandbox and isolation on.
    Context(interpreters::TargetPython target, settings::Settings given, const Input& input);

    interpreters::TargetPython python;
    settings::Settings settings;
    sources::Installer installer;
    sources::ReleaseOptions release_options;  ///< The input's.
    /// A digest of the tools and settings that bear on a build; nothing if they cannot be told.
    std::optional<std::string> conditions;
    os::TemporaryDirectory scratch;
    store::KeptFolders kept;
    Memo memo;

    [[nodiscard]] unsigned jobs() const;
    /// Makes an empty venv of the target in `folder`, and gives its Python.
    [[nodiscard]] std::string make_venv(const std::string& folder) const;
};

/// Says what is going on: in the status line of a terminal, and otherwise on a line of its own.
void show_progress(const std::string& activity);

}  // namespace pyext::port
