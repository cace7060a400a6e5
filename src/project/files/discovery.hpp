#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/text.hpp"
#include "project/files/wildcard.hpp"

/// Finding the packages and modules of a project.
namespace pyext::project {

/// The `package_dir` keyword: a package's name, or "" for all others, to its folder.
using PackageFolders = std::map<std::string, std::string, std::less<>>;

/// `fnmatch` patterns for dotted names.
class NameFilter {
public:
    explicit NameFilter(Strings patterns);

    [[nodiscard]] bool matches(const std::string& name) const;
    /// Whether it has the very pattern `package*` or `package.*`.
    [[nodiscard]] bool covers_subpackages(const std::string& package) const;

private:
    Strings patterns_;
    std::vector<Wildcard> wildcards_;
};

using PackageTest = std::function<bool(const std::string& folder, const std::string& package)>;

/// Dotted names, in the order of `os.walk`. A folder that fails `is_package` is not entered.
[[nodiscard]] Strings find_packages(const std::string& where, const NameFilter& exclude,
                                    const NameFilter& include, const PackageTest& is_package);

/// The modules directly in `where`.
[[nodiscard]] Strings find_modules(const std::string& where, const NameFilter& exclude,
                                   const NameFilter& include);

/// What automatic discovery takes for tooling when it lies at the top of a project.
[[nodiscard]] Strings reserved_package_patterns();
[[nodiscard]] Strings reserved_module_patterns();

/// Those that are not inside another, shortest first.
[[nodiscard]] Strings outermost_packages(Strings packages);
[[nodiscard]] Strings without_stub_packages(Strings packages);

/// The outermost package that has an `__init__.py` and holds all the longer ones.
[[nodiscard]] std::optional<std::string> common_parent_package(Strings packages,
                                                               const PackageFolders& folders,
                                                               const std::string& root);

/// Where a package's files are, relative to the project; empty for the project's own folder.
[[nodiscard]] std::string package_folder(const std::string& package, const PackageFolders& folders);

}  // namespace pyext::project
