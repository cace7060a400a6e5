#include "commands/build/package_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "project/files/discovery.hpp"
#include "project/files/wildcard.hpp"
#include "standards/lexical.hpp"

namespace pyext::commands {
namespace {

Strings first_of_each(Strings files) {
    std::unordered_set<std::string> seen;
    std::erase_if(files, [&](const std::string& file) { return !seen.insert(file).second; });
    return files;
}

bool is_module_file_name(std::string_view name) {
    return name.ends_with(".py") &&
           standards::is_identifier(os::name_as_text(name.substr(0, name.size() - 3)));
}

/// The package that Python would see in the leading folders of `name`, or `parent` itself.
std::string importable_package(std::string parent, std::string_view name) {
    for (auto parts = text::partition(name, "/");
         parts.found && standards::is_identifier(os::name_as_text(parts.before));
         parts = text::partition(parts.after, "/")) {
        parent.append(".").append(parts.before);
    }
    return parent;
}

}  // namespace

std::optional<std::string> check_package(const std::string& package, const std::string& folder) {
    std::string init = path::join(folder, "__init__.py");
    if (!package.empty() && os::is_file(init)) {
        return init;
    }
    if (!folder.empty() && !os::is_directory(folder)) {
        throw Error(ErrorKind::file,
                    fmt::format("package directory {} {}", text::quoted(folder),
                                os::exists(folder) ? "is not a directory" : "does not exist"))
            .with_hint("check the 'packages', 'py_modules' and 'package_dir' settings");
    }
    return std::nullopt;
}

std::vector<FoundModule> package_modules(const std::string& package, const std::string& folder,
                                         const std::string& setup_script) {
    const std::string script_name = path::basename(setup_script);
    const std::string tidy_folder = path::dirname(path::join(folder, ""));
    std::vector<FoundModule> modules;
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (entry.name.starts_with('.') || !entry.name.ends_with(".py")) {
            continue;
        }
        std::string file = path::join(tidy_folder, entry.name);
        if (entry.name != script_name || path::absolute(file) != path::absolute(setup_script)) {
            modules.emplace_back(package, path::without_extension(entry.name), std::move(file));
        }
    }
    return modules;
}

std::vector<Copy> module_copies(const std::string& build_lib,
                                const std::vector<FoundModule>& modules) {
    std::vector<Copy> copies;
    copies.reserve(modules.size());
    for (const auto& [package, name, file] : modules) {
        copies.push_back(
            {file, path::join(build_lib, project::package_folder(package, {}), name + ".py")});
    }
    return copies;
}

std::vector<Copy> data_copies(const std::vector<PackageData>& packages) {
    std::vector<Copy> copies;
    for (const auto& [package, source_folder, build_folder, names] : packages) {
        for (const std::string& name : names) {
            copies.push_back({path::join(source_folder, name), path::join(build_folder, name)});
        }
    }
    return copies;
}

void warn_of_miscased_keys(const std::string& option, const Strings& keys,
                           const Strings& packages) {
    const std::unordered_set<std::string_view> known(packages.begin(), packages.end());
    for (const std::string& key : keys) {
        const auto meant = known.contains(key)
                               ? packages.end()
                               : std::ranges::find(packages, text::lower(key), text::lower);
        if (meant != packages.end()) {
            log::warning(fmt::format("{}: {} is not used: the package's name is {}", option,
                                     text::quoted(key), text::quoted(*meant)));
        }
    }
}

Strings find_data_files(const Strings& patterns, project::GlobOptions options) {
    project::FolderReader reader;
    Strings files;
    for (const std::string& pattern : patterns) {
        for (project::GlobMatch& match : project::glob(pattern, options, reader)) {
            if (match.type == os::FileType::regular) {
                files.push_back(std::move(match.path));
            }
        }
    }
    return first_of_each(std::move(files));
}

Strings exclude_data_files(Strings files, const Strings& patterns) {
    const project::NameFilter excluded(patterns);
    std::erase_if(files, [&](const std::string& file) { return excluded.matches(file); });
    return first_of_each(std::move(files));
}

Strings names_relative_to(Strings files, const std::string& folder) {
    const std::string prefix = path::join(folder, "");
    for (std::string& file : files) {
        const std::string_view rest =
            std::string_view(file).substr(std::min(prefix.size(), file.size()));
        file = file.starts_with(prefix) && path::stays_inside(rest) ? std::string(rest)
                                                                    : path::relative(file, folder);
    }
    return files;
}

void require_relative(const std::string& path) {
    if (path::is_absolute(path)) {
        throw Error(ErrorKind::setup,
                    fmt::format("the setup script gives the absolute path {}", text::quoted(path)))
            .with_hint("with include_package_data, paths must be relative to the script's folder");
    }
}

Strings without_build_files(Strings files, const Strings& build_folders) {
    std::erase_if(files, [&](const std::string& file) {
        return path::is_absolute(file) &&
               std::ranges::any_of(build_folders, [&](const auto& folder) {
                   return text::contains(path::normalize(file), path::normalize(folder));
               });
    });
    return files;
}

ManifestData assign_manifest_data(const Strings& files,
                                  const std::map<std::string, std::string>& package_by_folder) {
    for (const auto& [folder, package] : package_by_folder) {
        require_relative(folder);
    }
    ManifestData data;
    std::set<std::string> unlisted;
    for (const std::string& file : files) {
        require_relative(file);
        std::string folder = path::dirname(file);
        auto owner = package_by_folder.find(folder);
        while (owner == package_by_folder.end() && !folder.empty()) {
            folder = path::dirname(folder);
            owner = package_by_folder.find(folder);
        }
        const std::string_view name =
            text::strip(std::string_view(file).substr(folder.size()), "/");
        if (owner == package_by_folder.end() || is_module_file_name(name)) {
            continue;
        }
        data.files[owner->second].push_back(file);
        if (std::string package = importable_package(owner->second, name);
            package != owner->second) {
            unlisted.insert(std::move(package));
        }
    }
    data.unlisted_packages.assign(unlisted.begin(), unlisted.end());
    return data;
}

}  // namespace pyext::commands
