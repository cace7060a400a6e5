#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "commands/copy_file.hpp"
#include "os/text.hpp"
#include "project/files/glob.hpp"

/// Which files belong to a package: the questions that build_py asks.
namespace pyext::commands {

/// The package's `__init__.py`, if it has one. Throws `ErrorKind::file` if `folder` is not one.
[[nodiscard]] std::optional<std::string> check_package(const std::string& package,
                                                       const std::string& folder);

/// distutils' `(package, module, file)`.
using FoundModule = std::tuple<std::string, std::string, std::string>;
/// distutils' `(package, source folder, build folder, names)`.
using PackageData = std::tuple<std::string, std::string, std::string, Strings>;

/// The modules in `folder`, other than the setup script.
[[nodiscard]] std::vector<FoundModule> package_modules(const std::string& package,
                                                       const std::string& folder,
                                                       const std::string& setup_script);

[[nodiscard]] std::vector<Copy> module_copies(const std::string& build_lib,
                                              const std::vector<FoundModule>& modules);
[[nodiscard]] std::vector<Copy> data_copies(const std::vector<PackageData>& packages);

/// Warns of each key of the table `option` that misses a package only by its letter case.
void warn_of_miscased_keys(const std::string& option, const Strings& keys, const Strings& packages);

/// The regular files that the glob patterns find, each once.
[[nodiscard]] Strings find_data_files(const Strings& patterns, project::GlobOptions options);

/// The files that no `fnmatch` pattern matches, each once.
[[nodiscard]] Strings exclude_data_files(Strings files, const Strings& patterns);

/// `os.path.relpath` of each file.
[[nodiscard]] Strings names_relative_to(Strings files, const std::string& folder);

/// Throws `ErrorKind::setup` for an absolute path.
void require_relative(const std::string& path);

/// Drops the absolute paths that mention one of the build's own folders.
[[nodiscard]] Strings without_build_files(Strings files, const Strings& build_folders);

struct ManifestData {
    std::map<std::string, Strings> files;  ///< By package.
    Strings unlisted_packages;             ///< Importable folders that ship only as data.
};

/// Gives each listed file that is not a module to the nearest package above it.
[[nodiscard]] ManifestData assign_manifest_data(
    const Strings& files, const std::map<std::string, std::string>& package_by_folder);

}  // namespace pyext::commands
