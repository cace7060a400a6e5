#pragma once

#include <map>
#include <optional>
#include <string>

/// Where the install command puts things.
namespace pyext::commands {

/// The install command's options of the same names.
struct InstallOptions {
    using Folder = std::optional<std::string>;

    bool user = false;
    Folder home, prefix, exec_prefix;
    Folder install_base, install_platbase, install_userbase;
    Folder install_lib, install_purelib, install_platlib;
    Folder install_headers, install_scripts, install_data;
    std::string install_layout;
};

/// Throws `ErrorKind::option` for options that contradict each other.
void check_install_options(const InstallOptions& options);

struct InstallBases {
    std::string scheme;                          ///< Empty if the options name every folder.
    std::map<std::string, std::string> options;  ///< To be set on the command.
};

struct InstallingPython {
    std::string prefix;
    std::string exec_prefix;
    /// Debian's own interpreter, outside a venv. It keeps /usr for packages, and installs other
    /// projects below /usr/local.
    bool is_debian_system = false;
};

/// Throws `ErrorKind::option`.
[[nodiscard]] InstallBases choose_install_bases(const InstallOptions& options,
                                                const InstallingPython& python);

/// Templates for purelib, platlib, headers, scripts and data, by scheme. Those of the interpreter's
/// `sysconfig` take precedence, but it has none for headers.
[[nodiscard]] std::map<std::string, std::map<std::string, std::string>> install_schemes();

}  // namespace pyext::commands
