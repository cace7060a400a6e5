#include "driver/snapshot.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/clock.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/cython_output.hpp"
#include "store/digest.hpp"

namespace pyext::driver {
namespace {

// docs/repairs.md states these.
constexpr std::size_t most_files_read = 1000;
constexpr std::uint64_t most_bytes_read = std::uint64_t{16} << 20U;
constexpr std::size_t folders_needed_first = 500;
constexpr std::int64_t second_ns = 1'000'000'000;

/// Python, pyext and the cache write these at any time, and no copy has them.
bool is_volatile(const std::string& name) {
    return name == "__pycache__" || os::is_temporary_name(name);
}

struct TreeEntry {
    std::string name;  ///< Relative to the root.
    Original::Kind kind;
};

/// Without sockets and devices, and without what a copy gets in its own way, or not at all.
std::vector<TreeEntry> entries_in(const std::string& root, const std::string& folder,
                                  os::FileStatus* listed = nullptr) {
    std::vector<TreeEntry> entries;
    for (const os::DirectoryEntry& entry : os::list_directory(path::join(root, folder), listed)) {
        std::string name = path::join(folder, entry.name);
        const bool is_folder = entry.type == os::FileType::directory && !entry.is_symlink;
        if (entry.name == "CACHEDIR.TAG" && !folder.empty()) {
            return {};
        }
        if (is_volatile(entry.name) || entry.name == ".git" || commands::is_build_leftover(name) ||
            (is_folder && folder.empty() &&
             commands::is_environment_folder(path::join(root, name)))) {
            continue;
        }
        if (entry.is_symlink || is_folder || entry.type == os::FileType::regular) {
            entries.push_back({std::move(name), entry.is_symlink ? Original::Kind::link
                                                : is_folder      ? Original::Kind::folder
                                                                 : Original::Kind::file});
        }
    }
    return entries;
}

bool is_in_egg_info(const std::string& name) {
    return name.ends_with(".egg-info") || path::dirname(name).ends_with(".egg-info");
}

/// A retry would write it again in the same way, so it needs no original.
bool is_regenerated(const std::string& file) {
    return is_in_egg_info(file) || (repair::is_c_file(file) && repair::cython_version_of(file));
}

void restore(const std::string& place, const Original& original) {
    if (original.kind == Original::Kind::folder) {
        os::make_directories(place);
    } else if (original.kind == Original::Kind::link) {
        if (::symlink(original.content.value_or("").c_str(), place.c_str()) != 0) {
            throw Error::system("cannot create", place);
        }
    } else {
        os::write_file(place, original.content.value_or(""));
        const timespec time{original.modified_ns / second_ns, original.modified_ns % second_ns};
        ::chmod(place.c_str(), original.mode | S_IWUSR);
        ::utimensat(AT_FDCWD, place.c_str(), std::array{time, time}.data(), 0);
    }
}

void add_digests(const std::string& root, const std::string& folder, const Changes& changes,
                 std::map<std::string, std::string>& digests) {
    for (const auto& [name, kind] : entries_in(root, folder)) {
        const std::string place = path::join(root, name);
        if (changes.added.contains(name)) {
            continue;
        }
        digests[name] = kind == Original::Kind::folder ? ""
                        : kind == Original::Kind::link
                            ? store::digest_of(os::read_link(place).value_or(""))
                            : store::digest_of(os::read_regular_file(place));
        if (kind == Original::Kind::folder) {
            add_digests(root, name, changes, digests);
        }
    }
}

bool has_changed_below(const std::string& root, const std::string& folder, std::int64_t time_ns) {
    os::FileStatus listed;
    const std::vector<TreeEntry> entries = entries_in(root, folder, &listed);
    return listed.changed_ns > time_ns || std::ranges::any_of(entries, [&](const TreeEntry& entry) {
               return entry.kind == Original::Kind::folder
                          ? has_changed_below(root, entry.name, time_ns)
                          : entry.kind == Original::Kind::file &&
                                os::status(path::join(root, entry.name)).changed_ns > time_ns;
           });
}

}  // namespace

Snapshot::Snapshot(std::string root) : root_(std::move(root)), start_ns_(os::exact_clock_ns()) {}

bool Snapshot::is_needed_first() const {
    // A file that was not read shows a change only by its time, for which the clock must move on.
    return (!unread_.empty() &&
            (files_read_ < most_files_read || folders_read_ < folders_needed_first)) ||
           (files_read_ + folders_read_ <= entries_.size() && os::file_clock_ns() <= start_ns_);
}

bool Snapshot::read_more() {
    if (unread_.empty()) {
        return is_needed_first();
    }
    const std::string folder = std::move(unread_.front());
    unread_.pop_front();
    ++folders_read_;
    os::FileStatus listed;
    for (auto& [name, kind] : entries_in(root_, folder, &listed)) {
        Original original{kind};
        if (kind == Original::Kind::folder) {
            unread_.push_back(name);
        } else if (kind == Original::Kind::link) {
            original.content = os::read_link(path::join(root_, name));
        } else if (files_read_ < most_files_read) {
            const auto file = os::Descriptor::open_to_scan(path::join(root_, name), O_NONBLOCK);
            const os::FileStatus status = os::status(file);
            if (status.type == os::FileType::regular &&
                bytes_read_ + status.size <= most_bytes_read) {
                original = {kind, status.mode, status.modified_ns, file.read_all()};
                bytes_read_ += status.size;
                ++files_read_;
            }
        }
        entries_.emplace(std::move(name), std::move(original));
    }
    if (listed.changed_ns > start_ns_ && folders_read_ > folders_needed_first) {
        missed_ = folder;
    }
    return true;
}

void Snapshot::compare(const std::string& folder, Changes& found,
                       std::set<std::string>& present) const {
    for (const auto& [name, kind] : entries_in(root_, folder)) {
        const std::string place = path::join(root_, name);
        const auto before = entries_.find(name);
        bool is_same = before != entries_.end() && before->second.kind == kind;
        if (is_same && kind == Original::Kind::folder) {
            compare(name, found, present);
        } else if (is_same && kind == Original::Kind::link) {
            is_same = before->second.content == os::read_link(place);
        } else if (is_same) {
            const Original& original = before->second;
            const os::FileStatus now = os::status(place);
            is_same = original.content
                          ? now.modified_ns == original.modified_ns && now.mode == original.mode &&
                                now.size == original.content->size() &&
                                os::read_regular_file(place) == original.content
                          : now.changed_ns <= start_ns_ || is_regenerated(place);
        }
        (is_same ? present : found.added).insert(name);
    }
}

Changes Snapshot::changes() {
    while (!unread_.empty()) {
        read_more();
    }
    if (missed_) {
        throw Error(ErrorKind::file, *missed_);
    }
    Changes found;
    std::set<std::string> present;
    compare("", found, present);
    for (const auto& [name, original] : entries_) {
        if (present.contains(name)) {
            continue;
        }
        if (!original.content && original.kind != Original::Kind::folder) {
            throw Error(ErrorKind::file, name);
        }
        found.originals.emplace(name, original);
    }
    return found;
}

void copy_as_it_was(const commands::Mirror& mirror, const Changes& changes,
                    commands::Leftovers leftovers) {
    const std::size_t root_length = path::join(mirror.root, "").size();
    const auto is_hidden = [&](const std::string& real) {
        return mirror.is_inside(real) && (is_volatile(path::basename(real)) ||
                                          changes.added.contains(real.substr(root_length)));
    };
    static_cast<void>(commands::copy_project(mirror, {is_hidden, leftovers}));
    for (const auto& [name, original] : changes.originals) {
        restore(mirror.of(path::join(mirror.root, name)), original);
    }
    for (std::string above = mirror.root; above != "/";) {
        above = path::dirname(above);
        for (const std::string& name : os::list_names(above)) {
            // Through that, git would write to the real repository.
            if (const std::string real = path::join(above, name);
                name != ".git" && !is_volatile(name)) {
                std::ignore = ::symlink(real.c_str(), mirror.of(real).c_str());
            }
        }
    }
}

std::string digest_of_tree(const std::string& root, const Changes& changes) {
    std::map<std::string, std::string> digests;
    add_digests(root, "", changes, digests);
    for (const auto& [name, original] : changes.originals) {
        digests[name] = original.content ? store::digest_of(*original.content) : "";
    }
    Strings fields;
    for (const auto& [name, digest] : digests) {
        if (!is_in_egg_info(name) && name != "build" && name != "dist") {
            extend(fields, {name, digest});
        }
    }
    return store::digest_of_fields(fields);
}

bool has_changed_since(const std::string& root, std::int64_t time_ns) {
    return has_changed_below(root, "", time_ns);
}

}  // namespace pyext::driver
