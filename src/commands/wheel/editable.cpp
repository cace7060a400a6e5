#include "commands/wheel/editable.hpp"

#include <unistd.h>

#include "commands/copy_file.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/path.hpp"

namespace pyext::commands {
namespace {

std::string source_location(const SourceLayout& layout, const std::string& name) {
    return path::absolute(
        path::join(layout.root, project::package_folder(name, layout.package_dir)));
}

/// Whether an enclosing package in `locations` already leads to `location`.
bool is_reached_from_parent(const std::string& name, const std::string& location,
                            const std::map<std::string, std::string>& locations) {
    for (std::size_t dot = name.rfind('.'); dot != std::string::npos && dot != 0;
         dot = name.rfind('.', dot - 1)) {
        if (const auto parent = locations.find(name.substr(0, dot)); parent != locations.end()) {
            return location == parent->second + text::replace(name.substr(dot), ".", "/");
        }
    }
    return false;
}

}  // namespace

std::map<std::string, std::string> import_locations(const SourceLayout& layout) {
    std::map<std::string, std::string> all;
    for (const std::string& package : layout.packages) {
        all[package] = source_location(layout, package);
    }
    for (const std::string& module : layout.modules) {
        const auto [package, name, is_nested] = text::rpartition(module, ".");
        if (is_nested) {
            all[std::string(package)] = source_location(layout, std::string(package));
        } else {
            all.emplace(module, path::join(source_location(layout, ""), module));
        }
    }
    all.erase("");
    std::map<std::string, std::string> outermost;
    for (const auto& [name, location] : all) {
        if (!is_reached_from_parent(name, location, outermost)) {
            outermost[name] = location;
        }
    }
    return outermost;
}

std::optional<Strings> import_folders(const SourceLayout& layout) {
    const auto locations = import_locations(layout);
    Strings folders;
    if (locations.empty() || layout.package_dir.contains("")) {
        folders.push_back(path::real(source_location(layout, "")));
    }
    std::map<std::string_view, std::string> folder_by_top_level;
    for (const auto& [name, location] : locations) {
        const std::string ending = "/" + text::replace(name, ".", "/");
        if (!location.ends_with(ending)) {
            return std::nullopt;
        }
        const std::string folder =
            path::real(location.substr(0, location.size() - ending.size()) + "/");
        const auto entry = folder_by_top_level.emplace(text::partition(name, ".").before, folder);
        // A folder above the project holds other projects, and a .pth file is lines of text.
        const std::string root = path::real(layout.root);
        const bool is_above = folder != root && path::is_within(root, folder);
        const std::string line = os::name_as_text(folder);
        if (entry.first->second != folder || is_above || !text::is_utf8(line) ||
            text::splitlines(line).size() > 1) {
            return std::nullopt;
        }
        if (!text::is_among(folder, folders)) {
            folders.push_back(folder);
        }
    }
    return folders;
}

void make_link_tree(const std::string& tree, const std::string& build_lib, const Strings& outputs,
                    const std::map<std::string, std::string>& sources) {
    const std::string built = path::absolute(build_lib);
    const auto place_for = [&](const std::string& output) -> std::optional<std::string> {
        if (!path::is_within(path::absolute(output), built)) {
            return std::nullopt;
        }
        std::string place = path::join(tree, path::relative(output, built));
        os::make_directories(path::dirname(place));
        return place;
    };
    os::remove_tree(tree);
    os::make_directories(tree);
    for (const auto& [output, source] : sources) {
        const auto place = place_for(output);
        if (place && ::symlink(path::real(source).c_str(), place->c_str()) != 0 &&
            errno != EEXIST) {
            throw Error::system("cannot create the link", *place);
        }
    }
    for (const std::string& output : outputs) {
        if (const auto place = place_for(output); place && !os::is_symlink(*place)) {
            copy_file({output, *place}, {});
        }
    }
}

}  // namespace pyext::commands
