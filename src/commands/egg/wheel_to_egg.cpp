#include "commands/egg/wheel_to_egg.hpp"

#include <algorithm>
#include <utility>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/core_metadata.hpp"
#include "standards/names.hpp"

namespace pyext::commands {
namespace {

void require_first_wheel_format(const std::string& file) {
    for (const std::string& line : text::splitlines(os::read_text(file))) {
        const auto field = text::partition(line, ":");
        if (text::lower(field.before) == "wheel-version" &&
            text::partition(text::strip(field.after), ".").before == "1") {
            return;
        }
    }
    throw Error(ErrorKind::value, "only Wheel-Version 1.x is known").at(file);
}

/// The extras that a marker compares `extra` with.
Strings extras_named_by(const standards::Marker& marker) {
    Strings names = text::split(marker.str(), "extra == \"");
    names.erase(names.begin());
    for (std::string& name : names) {
        name.resize(name.find('"'));
    }
    return names;
}

standards::Dependencies dependencies_in(const Strings& requires_dist,
                                        standards::MarkerEnvironment environment) {
    standards::Dependencies found;
    const auto list_of = [&](const std::string& key) -> std::vector<standards::Requirement>& {
        if (key.empty()) {
            return found.required;
        }
        const auto known = std::ranges::find(found.extras, key, &standards::Extra::key);
        return (known == found.extras.end() ? found.extras.emplace_back(standards::Extra{key, {}})
                                            : *known)
            .requirements;
    };
    for (const std::string& line : requires_dist) {
        auto requirement = standards::Requirement::parse(line);
        const auto marker = std::exchange(requirement.marker, std::nullopt);
        const Strings extras = marker ? extras_named_by(*marker) : Strings();
        for (const std::string& extra : extras.empty() ? Strings{""} : extras) {
            environment["extra"] = extra;
            auto& list = list_of(extra);
            if (!marker || marker->evaluate(environment)) {
                list.push_back(requirement);
            }
        }
    }
    return found;
}

void spread_data_folder(const std::string& data, const std::string& egg) {
    const std::string scripts = path::join(data, "scripts");
    for (const std::string& name : os::list_names(scripts)) {
        if (name.ends_with(".pyc")) {
            os::remove_tree(path::join(scripts, name));
        }
    }
    move_tree_into(scripts, path::join(egg, "EGG-INFO", "scripts"));
    for (const char* const kind : {"data", "headers", "purelib", "platlib"}) {
        move_tree_into(path::join(data, kind), egg);
    }
    os::remove_tree(data);
}

/// A wheel has a .pth file for its old-style namespaces, which an egg cannot use.
void declare_egg_namespaces(const std::string& egg) {
    const auto listed =
        os::read_file_if_present(path::join(egg, "EGG-INFO/namespace_packages.txt"));
    for (const std::string& package : text::split(listed.value_or(""))) {
        const std::string init = text::replace(package, ".", "/") + "/__init__.py";
        if (const std::string file = path::join(egg, init);
            path::stays_inside(init) && !os::exists(file)) {
            os::make_directories(path::dirname(file));
            os::write_file(file, "__import__('pkg_resources').declare_namespace(__name__)\n");
        }
    }
}

}  // namespace

WheelName parse_wheel_name(const std::string& file) {
    Strings parts = text::split(path::without_extension(path::basename(file)), "-");
    // The version is the first part after the name that starts with a digit.
    const auto is_numbered = [](const std::string& part) {
        return !part.empty() && text::is_digit(part.front());
    };
    const auto version = std::find_if(parts.begin() + 1, parts.end(), is_numbered);
    if (!file.ends_with(".whl") || parts.end() - version < 4) {
        throw Error(ErrorKind::value, text::quoted(file) + " is not the name of a wheel");
    }
    const bool has_build = parts.end() - version > 4 && is_numbered(version[1]);
    const auto tags = version + (has_build ? 2 : 1);
    return {.project_name = text::join({parts.begin(), version}, "-"),
            .version = *version,
            .build = has_build ? std::optional(version[1]) : std::nullopt,
            .py_version = tags[0],
            .abi = tags[1],
            .platform = text::join({tags + 2, parts.end()}, "-")};
}

std::string find_dist_info(const Strings& members, std::string_view project) {
    const std::string wanted = standards::canonical_name(project);
    for (const std::string& member : members) {
        std::string folder = path::dirname(member);
        if (folder.ends_with(".dist-info") && path::stays_inside(folder) &&
            standards::canonical_name(folder).starts_with(wanted)) {
            return folder;
        }
    }
    throw Error(ErrorKind::value,
                "the wheel has no .dist-info folder for " + text::quoted(project));
}

void move_tree_into(const std::string& source, const std::string& target) {
    if (!os::is_directory(source)) {
        return;
    }
    os::make_directories(target);
    for (const os::DirectoryEntry& entry : os::list_directory(source)) {
        const std::string from = path::join(source, entry.name);
        const std::string to = path::join(target, entry.name);
        if (entry.type == os::FileType::directory && !entry.is_symlink && os::exists(to)) {
            move_tree_into(from, to);
        } else {
            os::rename(from, to);
        }
    }
    os::remove_tree(source);
}

void rearrange_as_egg(const std::string& folder, const std::string& dist_info,
                      const std::string& data_dir,
                      const standards::MarkerEnvironment& environment) {
    require_first_wheel_format(path::join(folder, dist_info, "WHEEL"));
    const std::string info = path::join(folder, "EGG-INFO");
    os::rename(path::join(folder, dist_info), info);
    os::rename(path::join(info, "METADATA"), path::join(info, "PKG-INFO"));
    auto fields = standards::parse_core_metadata(os::read_text(path::join(info, "PKG-INFO")));
    const std::string listed =
        standards::render_requires_txt(dependencies_in(fields["install_requires"], environment));
    if (!listed.empty()) {
        os::write_file(path::join(info, "requires.txt"), listed);
    }
    spread_data_folder(path::join(folder, data_dir), folder);
    declare_egg_namespaces(folder);
}

}  // namespace pyext::commands
