#include "commands/wheel/staging.hpp"

#include "commands/build/state_place.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

using archive::ZipMember;

std::string staging_base(const std::string& staging) {
    return path::dirname(path::absolute(staging));
}

std::string staging_mark(const std::string& staging) {
    return state_file_for(staging_base(staging),
                          path::basename(path::absolute(staging)) + "%staging");
}

void add_staged(const std::string& folder, const std::string& name_start,
                std::vector<ZipMember>& members) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (os::is_temporary_name(entry.name)) {
            continue;
        }
        if (entry.type == os::FileType::regular) {
            members.push_back({name_start + entry.name, path::join(folder, entry.name)});
        } else if (entry.type == os::FileType::directory && !entry.is_symlink) {
            add_staged(path::join(folder, entry.name), name_start + entry.name + "/", members);
        }
    }
}

}  // namespace

std::vector<ZipMember> staged_members(const std::string& staging) {
    std::vector<ZipMember> members;
    add_staged(staging, "", members);
    return members;
}

void mark_staging(const std::string& staging) {
    os::make_directories(staging_base(staging));
    os::write_file(staging_mark(staging), "");
}

void discard_marked_staging(const std::string& staging) {
    move_state_out_of(staging_base(staging));
    // Before version 3 of the build state, the mark was beside the folder.
    for (const std::string& mark :
         {staging_mark(staging), path::normalize(staging) + ".pyext-staging"}) {
        if (os::exists(mark)) {
            os::remove_tree(staging);
            os::remove_tree(mark);
        }
    }
}

}  // namespace pyext::commands
