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

/// The last two arguments are the interpreter's. Throws `ErrorKind::option`.
[[nodiscard]] InstallBases choose_install_bases(const InstallOptions& options,
                                                const std::string& default_prefix,
                                                const std::string& default_exec_prefix);

/// Templates for purelib, platlib, headers, scripts and data, by scheme. Those of the interpreter's
/// `sysconfig` take precedence, but it has none for headers.
[[nodiscard]] std::map<std::string, std::map<std::string, std::string>> install_schemes();

}  // namespace pyext::commands
