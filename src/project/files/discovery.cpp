#include "project/files/discovery.hpp"

#include <algorithm>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"
#include "project/files/glob.hpp"
#include "project/files/walk.hpp"

namespace pyext::project {
namespace {

constexpr std::string_view reserved_for_both =
    "[._]* benchmark benchmarks build example examples exercise exercises fabfile tasks test tests";
constexpr std::string_view reserved_for_packages =
    "bin changelog ci debian dist doc docs documentation env htmlcov manpages news newsfragments "
    "python requirements scripts site_scons tools unit_test unit_tests util utils venv";
constexpr std::string_view reserved_for_modules =
    "[Ss][Cc]onstruct conanfile conftest dodo manage noxfile pavement setup toxfile";

Strings reserved_names(std::string_view more) {
    return text::split(std::string(reserved_for_both) + " " + std::string(more));
}

struct PackageSearch {
    const NameFilter& exclude;
    const NameFilter& include;
    const PackageTest& is_package;
    FolderReader reader{};
    Strings found{};

    void visit(const std::string& folder, const std::string& name_prefix) {
        Strings deeper;
        for (const os::DirectoryEntry& entry : reader.list(folder)) {
            if (text::contains(entry.name, ".") || !can_descend(folder, entry)) {
                continue;
            }
            const std::string package = name_prefix + entry.name;
            if (!is_package(path::join(folder, entry.name), package)) {
                continue;
            }
            if (include.matches(package) && !exclude.matches(package)) {
                found.push_back(package);
            }
            if (!exclude.covers_subpackages(package)) {
                deeper.push_back(entry.name);
            }
        }
        for (const std::string& name : deeper) {
            visit(path::join(folder, name), name_prefix + name + ".");
        }
    }
};

void sort_shortest_first(Strings& names) {
    std::ranges::stable_sort(names, {}, &std::string::size);
}

}  // namespace

NameFilter::NameFilter(Strings patterns) : patterns_(std::move(patterns)) {
    for (const std::string& pattern : patterns_) {
        wildcards_.emplace_back(pattern);
    }
}

bool NameFilter::matches(const std::string& name) const {
    return std::ranges::any_of(wildcards_,
                               [&](const Wildcard& each) { return each.matches(name); });
}

bool NameFilter::covers_subpackages(const std::string& package) const {
    return text::is_among(package + "*", patterns_) || text::is_among(package + ".*", patterns_);
}

Strings find_packages(const std::string& where, const NameFilter& exclude,
                      const NameFilter& include, const PackageTest& is_package) {
    PackageSearch search{exclude, include, is_package};
    search.visit(where, "");
    return std::move(search.found);
}

Strings find_modules(const std::string& where, const NameFilter& exclude,
                     const NameFilter& include) {
    Strings modules;
    for (const std::string& file : glob(path::join(where, "*.py"))) {
        std::string name = path::without_extension(path::basename(file));
        if (include.matches(name) && !exclude.matches(name)) {
            modules.push_back(std::move(name));
        }
    }
    return modules;
}

Strings reserved_package_patterns() {
    Strings patterns;
    for (const std::string& name : reserved_names(reserved_for_packages)) {
        patterns.insert(patterns.end(), {name, name + ".*"});
    }
    return patterns;
}

Strings reserved_module_patterns() { return reserved_names(reserved_for_modules); }

Strings outermost_packages(Strings packages) {
    const std::set<std::string, std::less<>> all(packages.begin(), packages.end());
    std::erase_if(packages, [&](const std::string& name) {
        for (auto parent = text::rpartition(name, "."); parent.found;
             parent = text::rpartition(parent.before, ".")) {
            if (all.contains(parent.before)) {
                return true;
            }
        }
        return false;
    });
    sort_shortest_first(packages);
    return packages;
}

Strings without_stub_packages(Strings packages) {
    std::erase_if(packages, [](const std::string& name) {
        return text::partition(name, ".").before.ends_with("-stubs");
    });
    return packages;
}

std::optional<std::string> common_parent_package(Strings packages, const PackageFolders& folders,
                                                 const std::string& root) {
    sort_shortest_first(packages);
    for (auto parent = packages.begin(); parent != packages.end(); ++parent) {
        const std::string prefix = *parent + ".";
        if (!std::all_of(parent + 1, packages.end(),
                         [&](const std::string& name) { return name.starts_with(prefix); })) {
            break;
        }
        if (os::is_file(path::join(root, package_folder(*parent, folders), "__init__.py"))) {
            return *parent;
        }
    }
    return std::nullopt;
}

std::string package_folder(const std::string& package, const PackageFolders& folders) {
    std::string_view owner = package;
    while (!owner.empty() && !folders.contains(owner)) {
        const std::size_t dot = owner.rfind('.');
        owner = owner.substr(0, dot == std::string_view::npos ? 0 : dot);
    }
    const auto mapped = folders.find(owner);
    std::string folder = mapped == folders.end() ? "" : mapped->second;
    if (owner.size() < package.size()) {
        for (const auto& part :
             text::split(package.substr(owner.empty() ? 0 : owner.size() + 1), ".")) {
            folder = path::join(folder, part);
        }
    }
    return folder;
}

}  // namespace pyext::project
