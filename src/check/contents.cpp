#include "check/contents.hpp"

#include <algorithm>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::check {
namespace {

/// Empty unless each part of `stem` is an identifier.
std::string dotted_name(std::string_view stem) {
    const auto is_identifier = [](const std::string& part) {
        return !part.empty() && std::ranges::all_of(part, [](char c) {
            return text::is_alnum(c) || c == '_' || static_cast<unsigned char>(c) > 127;
        });
    };
    if (stem.ends_with("/__init__")) {
        stem = text::rpartition(stem, "/").before;
    }
    return std::ranges::all_of(text::split(stem, "/"), is_identifier)
               ? text::replace(stem, "/", ".")
               : "";
}

void add_members(Members& members, const std::string& folder, const std::string& prefix) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string file = path::join(folder, entry.name);
        if (entry.type == os::FileType::regular) {
            members.push_back({prefix + entry.name, file});
        } else if (entry.type == os::FileType::directory && !entry.is_symlink) {
            add_members(members, file, prefix + entry.name + "/");
        }
    }
}

}  // namespace

std::string installed_name(const std::string& member) {
    const auto [top, below, is_in_folder] = text::partition(member, "/");
    if (!is_in_folder || !top.ends_with(".data")) {
        return member;
    }
    const auto [kind, rest, has_rest] = text::partition(below, "/");
    return std::string(kind == "purelib" || kind == "platlib" ? rest : "");
}

std::string compiled_module_name(const std::string& member, const Strings& suffixes) {
    if (!member.ends_with(".so")) {
        return {};
    }
    const std::string name = installed_name(member);
    const std::size_t dot = name.find('.');
    return dot != std::string::npos && text::is_among(name.substr(dot), suffixes)
               ? dotted_name(name.substr(0, dot))
               : "";
}

Strings top_level_names(const Members& members) {
    std::set<std::string> found;
    for (const archive::ZipMember& member : members) {
        const std::string name = installed_name(member.name);
        // Importing one of these two would run a program.
        if (name.ends_with("/__init__.py") ||
            (name.ends_with(".py") && !text::contains(name, "/") && name != "setup.py" &&
             name != "__main__.py")) {
            found.insert(dotted_name(path::without_extension(name)));
        }
    }
    Strings names;
    for (const std::string& name : found) {
        if (!name.empty() && (names.empty() || !name.starts_with(names.back() + "."))) {
            names.push_back(name);
        }
    }
    return names;
}

Strings lost_extensions(const Strings& extensions, const Strings& members) {
    Strings lost;
    for (const std::string& extension : extensions) {
        // `ext_package` may put a package before the name, and scripts write it with slashes too.
        const std::string wanted = "." + text::replace(extension, "/", ".");
        const auto is_its_module = [&](const std::string& member) {
            const std::string name = member.ends_with(".so") ? installed_name(member) : "";
            const std::string module = "." + dotted_name(text::partition(name, ".").before);
            return module.ends_with(wanted) || (module + ".__init__").ends_with(wanted);
        };
        if (std::ranges::none_of(members, is_its_module) && !text::is_among(extension, lost)) {
            lost.push_back(extension);
        }
    }
    return lost;
}

Members members_below(const std::string& folder) {
    Members members;
    add_members(members, folder, "");
    std::ranges::sort(members, {}, &archive::ZipMember::name);
    return members;
}

void lay_out(const Members& members, const std::string& folder) {
    for (const archive::ZipMember& member : members) {
        const std::string name = installed_name(member.name);
        if (name.empty() || name.ends_with('/') || !path::stays_inside(name)) {
            continue;
        }
        const std::string file = path::join(folder, name);
        os::make_directories(path::dirname(file));
        os::write_file(file, member.file.empty() ? member.bytes : os::read_file(member.file), 0777);
    }
}

}  // namespace pyext::check
