#include "commands/wheel/direct_wheel.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "commands/copy_file.hpp"
#include "commands/wheel/dist_info.hpp"
#include "commands/wheel/staging.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "project/files/walk.hpp"

namespace pyext::commands {
namespace {

using archive::ZipMember;

/// As `copy_tree` would copy them. False if it would fail.
bool add_tree_members(const std::string& folder, const std::string& place,
                      project::FolderReader& reader, std::vector<ZipMember>& members) {
    for (const os::DirectoryEntry& entry : reader.list(folder)) {
        if (is_debris(entry.name)) {
            continue;
        }
        ZipMember member{path::join(place, entry.name), path::join(folder, entry.name)};
        if (entry.type == os::FileType::regular) {
            members.push_back(std::move(member));
        } else if (!project::can_descend(folder, entry) ||
                   !add_tree_members(member.file, member.name, reader, members)) {
            return false;
        }
    }
    project::check_name_count(members.size(), folder);
    return true;
}

bool add_tree_members(const std::string& folder, const std::string& place,
                      std::vector<ZipMember>& members) {
    project::FolderReader reader;
    reader.read_ahead(folder);
    return add_tree_members(folder, place, reader, members);
}

bool add_lib_members(const WheelSources& sources, std::vector<ZipMember>& members) {
    if (sources.lib.empty()) {
        return true;
    }
    const auto meets_a_later_step = [&](const os::DirectoryEntry& entry) {
        return entry.name == sources.dist_info || entry.name == sources.data_dir ||
               entry.name.ends_with(".egg-info");
    };
    return os::is_directory(sources.lib) &&
           std::ranges::none_of(os::list_directory(sources.lib), meets_a_later_step) &&
           add_tree_members(sources.lib, sources.lib_place, members);
}

bool add_script_members(const WheelSources& sources, std::vector<ZipMember>& members) {
    if (sources.scripts.empty()) {
        return true;
    }
    std::vector<ZipMember> scripts;
    const bool is_ready =
        os::is_directory(sources.scripts) &&
        add_tree_members(sources.scripts, path::join(sources.data_dir, "scripts"), scripts) &&
        std::ranges::all_of(scripts, os::is_executable_file, &ZipMember::file);
    std::ranges::move(scripts, std::back_inserter(members));
    return is_ready;
}

bool add_listed_members(const std::string& base, const std::string& folder, const Strings& files,
                        std::vector<ZipMember>& members) {
    const std::string place = path::normalize(path::join(base, folder));
    for (const std::string& file : files) {
        members.push_back({path::join(place, path::basename(file)), file});
    }
    return path::is_within(place, base);
}

void add_metadata_members(const WheelSources& sources, std::vector<ZipMember>& members) {
    for (ZipMember& member : sources.ready_dist_info.empty()
                                 ? dist_info_members(sources.egg_info, sources.licence_files)
                                 : staged_members(sources.ready_dist_info)) {
        if (member.name != "WHEEL") {
            members.push_back({path::join(sources.dist_info, member.name), std::move(member.file)});
        }
    }
}

}  // namespace

std::optional<std::vector<ZipMember>> direct_members(const WheelSources& sources) {
    std::vector<ZipMember> members;
    bool is_plain =
        os::is_directory(sources.ready_dist_info.empty() ? sources.egg_info
                                                         : sources.ready_dist_info) &&
        add_script_members(sources, members) &&
        add_listed_members(path::join(sources.data_dir, "headers"), "", sources.headers, members);
    for (const auto& [folder, files] : sources.data_files) {
        is_plain = is_plain &&
                   add_listed_members(path::join(sources.data_dir, "data"), folder, files, members);
    }
    add_metadata_members(sources, members);
    std::set<std::string_view> names;
    const auto is_sound = [&](const ZipMember& member) {
        return os::is_file(member.file) && names.insert(member.name).second;
    };
    if (!is_plain || !std::ranges::all_of(members, is_sound) ||
        !add_lib_members(sources, members)) {
        return std::nullopt;
    }
    members.push_back(
        {.name = path::join(sources.dist_info, "WHEEL"), .bytes = sources.description});
    return members;
}

}  // namespace pyext::commands
