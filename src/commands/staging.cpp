#include "commands/staging.hpp"

#include <algorithm>
#include <map>

#include "os/files.hpp"
#include "os/path.hpp"
#include "project/walk.hpp"

namespace pyext::commands {
namespace {

using archive::ZipMember;

std::string staging_mark(const std::string& staging) {
    return path::normalize(staging) + ".pyext-staging";
}

void add_staged(const std::string& folder, const std::string& name_start,
                std::vector<ZipMember>& members) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (entry.type == os::FileType::regular) {
            members.push_back({name_start + entry.name, path::join(folder, entry.name)});
        } else if (entry.type == os::FileType::directory && !entry.is_symlink) {
            add_staged(path::join(folder, entry.name), name_start + entry.name + "/", members);
        }
    }
}

/// As `copy_tree` would. What that could not copy is listed, so that archiving reports it.
void add_borrowed(const std::string& folder, const std::string& name_start,
                  std::vector<ZipMember>& members) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (entry.name.starts_with(".nfs")) {
            continue;
        }
        if (entry.type != os::FileType::directory) {
            members.push_back({name_start + entry.name, path::join(folder, entry.name)});
        } else if (project::can_descend(folder, entry)) {
            add_borrowed(path::join(folder, entry.name), name_start + entry.name + "/", members);
        }
    }
    project::check_name_count(members.size(), folder);
}

std::string name_start_of(const std::string& folder, const std::string& staging) {
    const std::string name = path::relative(folder, staging);
    return name == "." ? "" : name + "/";
}

}  // namespace

std::vector<ZipMember> staged_members(const std::string& staging,
                                      const std::optional<BorrowedTree>& borrowed) {
    std::vector<ZipMember> staged;
    add_staged(staging, "", staged);
    if (!borrowed) {
        return staged;
    }
    std::vector<ZipMember> members;
    add_borrowed(borrowed->folder, name_start_of(borrowed->place, staging), members);
    for (const std::string& folder : borrowed->replaced) {
        const std::string start = name_start_of(folder, staging);
        std::erase_if(members, [&](const ZipMember& one) { return one.name.starts_with(start); });
    }
    std::map<std::string, std::string> later;
    for (ZipMember& member : staged) {
        later.emplace(std::move(member.name), std::move(member.file));
    }
    // A later install step copies over a file only if its own is newer.
    for (ZipMember& member : members) {
        const auto rival = later.extract(member.name);
        if (rival && os::status(rival.mapped()).modified_ns > os::status(member.file).modified_ns) {
            member.file = rival.mapped();
        }
    }
    for (const auto& [name, file] : later) {
        members.push_back({name, file});
    }
    return members;
}

void mark_staging(const std::string& staging) {
    os::make_directories(path::dirname(staging_mark(staging)));
    os::write_file(staging_mark(staging), "");
}

void discard_marked_staging(const std::string& staging) {
    if (os::exists(staging_mark(staging))) {
        os::remove_tree(staging);
        os::remove_tree(staging_mark(staging));
    }
}

}  // namespace pyext::commands
