#include "archive/tree_archive.hpp"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>

#include <algorithm>

#include "archive/gzip_writer.hpp"
#include "archive/tar_header.hpp"
#include "archive/zip_writer.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/text.hpp"

namespace pyext::archive {
namespace {

using TreeEntries = std::vector<os::DirectoryEntry>;

void list_tree_below(const std::string& folder, TreeEntries& entries) {
    TreeEntries children = os::list_directory(folder);
    std::ranges::sort(children, {}, &os::DirectoryEntry::name);
    for (os::DirectoryEntry& child : children) {
        child.name = path::join(folder, child.name);
        entries.push_back(child);
        if (child.type == os::FileType::directory && !child.is_symlink) {
            list_tree_below(child.name, entries);
        }
    }
}

/// `root` and all below it, each folder directly before its contents. The names are paths.
TreeEntries list_tree(const std::string& root) {
    TreeEntries entries{{.name = root, .type = os::status(root).type}};
    if (entries.front().type == os::FileType::missing) {
        throw Error::system("cannot archive", root, ENOENT);
    }
    list_tree_below(root, entries);
    return entries;
}

TarMember shared_tar_fields(const TarOwner& owner) {
    TarMember fields{.time = archive_time()};
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread of the engine looks up accounts.
    if (const passwd* user = owner.user.empty() ? nullptr : ::getpwnam(owner.user.c_str())) {
        fields.user = owner.user;
        fields.user_id = user->pw_uid;
    }
    if (const group* found = owner.group.empty() ? nullptr : ::getgrnam(owner.group.c_str())) {
        fields.group = owner.group;
        fields.group_id = found->gr_gid;
    }
    // NOLINTEND(concurrency-mt-unsafe)
    return fields;
}

void add_tar_file(const std::string& file, TarMember member, GzipWriter& output) {
    const os::Descriptor input = os::Descriptor::open(file, O_RDONLY);
    const os::FileStatus found = os::status(input);
    member.size = found.size;
    member.mode = archive_mode(found.mode);
    output.write(tar_header(member));
    std::string block;
    for (std::uint64_t left = found.size; left > 0; left -= block.size()) {
        block.resize(std::min<std::uint64_t>(left, piece_size));
        block.resize(input.read_some(block));
        if (block.empty()) {
            throw Error(ErrorKind::file,
                        text::quoted(file) + " shrank while it was being archived");
        }
        output.write(block);
    }
    output.write(tar_padding(found.size));
}

/// A tar's names are text, but for those that are not text here either.
std::string tar_spelling(std::string_view name) {
    std::string characters = os::name_as_text(name);
    return text::is_utf8(characters) ? characters : std::string(name);
}

void add_tar_entry(const os::DirectoryEntry& entry, TarMember member, GzipWriter& output) {
    member.name = tar_spelling(text::strip(entry.name, "/"));
    if (entry.is_symlink) {
        member.type = TarType::symlink;
        member.link_target = tar_spelling(os::read_link(entry.name).value());
        output.write(tar_header(member));
    } else if (entry.type == os::FileType::directory) {
        member.type = TarType::folder;
        member.name += '/';
        output.write(tar_header(member));
    } else if (entry.type == os::FileType::regular) {
        add_tar_file(entry.name, std::move(member), output);
    }
}

}  // namespace

void write_tree_as_tar(const std::string& path, const std::string& folder,
                       std::optional<int> gzip_level, const TarOwner& owner) {
    const TarMember shared = shared_tar_fields(owner);
    const TreeEntries entries = list_tree(folder);
    os::remove_abandoned(path::dirname(path));
    os::PendingFile pending(path);
    GzipWriter output(pending.file(), gzip_level);
    for (const os::DirectoryEntry& entry : entries) {
        add_tar_entry(entry, shared, output);
    }
    output.write(tar_ending(output.bytes_taken()));
    output.finish();
    pending.commit();
}

void write_tree_as_zip(const std::string& path, const std::string& folder,
                       const ZipOptions& options) {
    std::vector<ZipMember> members;
    for (const os::DirectoryEntry& entry : list_tree(folder)) {
        const std::string name = os::name_as_text(text::strip(path::normalize(entry.name), "/"));
        if (entry.type == os::FileType::regular) {
            members.push_back({.name = name, .file = entry.name});
        } else if (entry.type == os::FileType::directory && name != ".") {
            members.push_back({.name = name + "/"});
        }
    }
    write_zip(path, members, options);
}

}  // namespace pyext::archive
