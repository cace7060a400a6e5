#pragma once

#include <map>
#include <optional>
#include <string>

#include "os/text.hpp"
#include "project/files/discovery.hpp"

/// How an editable install (PEP 660) leads Python to the source tree.
namespace pyext::commands {

struct SourceLayout {
    std::string root;
    project::PackageFolders package_dir;
    Strings packages;
    Strings modules;  ///< Python and compiled, by their full dotted names.
};

/// The absolute folders that make everything importable when put on `sys.path`, which is what type
/// checkers and editors can follow. Nothing if `package_dir` renames or moves a package.
[[nodiscard]] std::optional<Strings> import_folders(const SourceLayout& layout);

/// For an import hook: the absolute folder of each package, and the file of each top-level module
/// without its suffix. Packages that lie in their parent's folder are left out.
[[nodiscard]] std::map<std::string, std::string> import_locations(const SourceLayout& layout);

/// Makes `tree` hold what a wheel would: a link for each of the `sources`, which are by output, and
/// a copy of every other output. Outputs that are not in `build_lib` are left out.
void make_link_tree(const std::string& tree, const std::string& build_lib, const Strings& outputs,
                    const std::map<std::string, std::string>& sources);

}  // namespace pyext::commands
