#include "driver/snapshot.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>

#include "driver/surroundings.hpp"
#include "os/clock.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/cython_output.hpp"
#include "store/digest.hpp"

namespace pyext::driver {
namespace {

struct Allowance {
    std::size_t files;
    std::uint64_t bytes;
};
// docs/repairs.md states the first. The other is for a log, which no process of the build opens.
constexpr Allowance for_a_change = {5000, std::uint64_t{64} << 20U};
constexpr Allowance for_the_top = {100, std::uint64_t{256} << 10U};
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
    return is_in_egg_info(file) || file.ends_with(".abi3.so") ||
           (file.ends_with(".so") && text::contains(file, ".cpython-3")) ||
           (repair::is_c_file(file) && repair::cython_version_of(file));
}

/// A file that has changed since `listed_ns` has been kept already, or is no original.
void keep_file(const ipc::Record& attempt, const std::string& name, std::int64_t listed_ns,
               Allowance& left) {
    const auto file = os::Descriptor::open_to_scan(path::join(attempt.project, name), O_NONBLOCK);
    const os::FileStatus status = os::status(file);
    if (status.type == os::FileType::regular && status.changed_ns <= listed_ns && left.files > 0 &&
        status.size <= left.bytes) {
        left = {left.files - 1, left.bytes - status.size};
        attempt.originals.add(ipc::Topic::original,
                              {name, std::to_string(status.mode),
                               std::to_string(status.modified_ns), file.read_all()});
    }
}

std::optional<std::int64_t> time_of_listing(const ipc::Record& attempt) {
    return text::to_integer(os::read_regular_file(attempt.originals.file + ".listed"));
}

/// Lists the tree, unless a process of the attempt has done so, and gives the time of that.
std::int64_t list_once(const ipc::Record& attempt) {
    const os::Descriptor held = attempt.originals.hold();
    if (const auto earlier = time_of_listing(attempt)) {
        return *earlier;
    }
    const std::int64_t now_ns = os::exact_clock_ns();
    Strings fields;
    Allowance left = for_the_top;
    for (std::deque<std::string> folders = {""}; !folders.empty(); folders.pop_front()) {
        for (const auto& [name, kind] : entries_in(attempt.project, folders.front())) {
            const auto target = kind == Original::Kind::link
                                    ? os::read_link(path::join(attempt.project, name))
                                    : std::nullopt;
            extend(fields, {name, std::to_string(static_cast<int>(kind)), target.value_or("")});
            if (kind == Original::Kind::folder) {
                folders.push_back(name);
            } else if (kind == Original::Kind::file && folders.front().empty()) {
                keep_file(attempt, name, now_ns, left);
            }
        }
    }
    attempt.originals.add(ipc::Topic::listing, fields);
    os::publish_file(attempt.originals.file + ".listed", std::to_string(now_ns), 0600);
    return now_ns;
}

/// No folder on the way to `real` is a link.
void keep_below(const ipc::Record& attempt, const std::string& real, Reach reach) {
    const std::string name = real == attempt.project ? "" : path::relative(real, attempt.project);
    const bool is_pyexts =
        is_in_egg_info(name) || text::contains(name, "__pycache__") ||
        commands::is_build_leftover(name.substr(0, name.find('/', name.find('/') + 1)));
    // Of the processes that start others, only the first has to keep everything.
    const std::string mark = attempt.originals.file + ".all";
    if (is_pyexts || (name.empty() && os::exists(mark))) {
        return;
    }
    if (!os::exists(real) && !os::is_symlink(real) && !time_of_listing(attempt)) {
        attempt.originals.add(ipc::Topic::created, {name});
        return;
    }
    const std::int64_t listed_ns = list_once(attempt);
    Allowance left = for_a_change;
    keep_file(attempt, name, listed_ns, left);
    if (reach != Reach::all_below) {
        return;
    }
    for (std::deque<std::string> folders = {name}; !folders.empty() && left.files > 0;
         folders.pop_front()) {
        for (const auto& [inner, kind] : entries_in(attempt.project, folders.front())) {
            if (kind == Original::Kind::folder) {
                folders.push_back(inner);
            } else if (kind == Original::Kind::file) {
                keep_file(attempt, inner, listed_ns, left);
            }
        }
    }
    if (name.empty()) {
        os::write_file(mark, "");
    }
}

/// Moves what is still as it was out of `found.originals`, and the rest into `found.added`.
void compare(const ipc::Record& attempt, const std::string& folder, std::int64_t listed_ns,
             const std::map<std::string, Original>& kept, Changes& found) {
    for (const auto& [name, kind] : entries_in(attempt.project, folder)) {
        const std::string place = path::join(attempt.project, name);
        const auto before = found.originals.find(name);
        bool is_same = before != found.originals.end() && before->second.kind == kind;
        if (is_same && kind == Original::Kind::link) {
            is_same = before->second.content == os::read_link(place);
        } else if (is_same && kind == Original::Kind::file) {
            const os::FileStatus now = os::status(place);
            if (const auto content = kept.find(name); content != kept.end()) {
                // Not by its change time, which comes from a clock that lags.
                is_same = now.mode == content->second.mode &&
                          now.modified_ns == content->second.modified_ns &&
                          os::read_regular_file(place) == content->second.content;
            } else if (now.changed_ns > attempt.start_ns && !is_regenerated(place)) {
                // What a compiler or the user has added before the listing does no harm.
                is_same = now.changed_ns <= listed_ns &&
                          (folder.empty() || os::birth_time_ns(place) > attempt.start_ns);
            }
        }
        if (!is_same) {
            found.added.insert(name);
            continue;
        }
        found.originals.erase(before);
        if (kind == Original::Kind::folder) {
            compare(attempt, name, listed_ns, kept, found);
        }
    }
}

/// An sdist may ship files in the folders to which pyext writes without notice.
void find_written(const ipc::Record& attempt, const std::string& folder, Changes& found) {
    for (const os::DirectoryEntry& entry :
         os::list_directory(path::join(attempt.project, folder))) {
        const std::string name = path::join(folder, entry.name);
        if (entry.type == os::FileType::directory && !entry.is_symlink) {
            find_written(attempt, name, found);
        } else if (os::status(path::join(attempt.project, name)).changed_ns > attempt.start_ns) {
            found.added.insert(name);
        }
    }
}

void restore(const std::string& place, const Original& original) {
    if (original.kind == Original::Kind::folder) {
        os::make_directories(place);
    } else if (original.kind == Original::Kind::link) {
        if (::symlink(original.content.c_str(), place.c_str()) != 0) {
            throw Error::system("cannot create", place);
        }
    } else {
        os::write_file(place, original.content);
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

Changes changes_by(const ipc::Record& attempt) {
    const std::int64_t listed_ns = list_once(attempt);
    const ipc::Entries saved = attempt.originals.read();
    const Strings listing = saved.all(ipc::Topic::listing);
    const Strings created = saved.all(ipc::Topic::created);
    const auto number = [](const std::string& field) {
        return text::to_integer(field).value_or(0);
    };
    std::map<std::string, Original> kept;
    for (const Strings& fields : saved.each(ipc::Topic::original)) {
        kept.try_emplace(fields.at(0),
                         Original{Original::Kind::file, static_cast<unsigned>(number(fields.at(1))),
                                  number(fields.at(2)), fields.at(3)});
    }
    Changes found;
    for (std::size_t at = 0; at + 2 < listing.size(); at += 3) {
        found.originals[listing[at]] = {
            .kind = static_cast<Original::Kind>(number(listing[at + 1])),
            .content = listing[at + 2]};
    }
    for (const std::string& name : created) {
        found.originals.erase(name);
        found.originals.erase(found.originals.lower_bound(name + '/'),
                              found.originals.lower_bound(name + static_cast<char>('/' + 1)));
    }
    compare(attempt, "", listed_ns, kept, found);
    find_written(attempt, "build/lib", found);
    find_written(attempt, "dist", found);
    if (const Strings links = saved.all(ipc::Topic::written_through); !links.empty()) {
        throw Error(ErrorKind::file, links.front());
    }
    std::erase_if(found.originals, [&](const auto& entry) {
        return is_in_egg_info(entry.first) && entry.second.kind == Original::Kind::file &&
               !kept.contains(entry.first);
    });
    for (auto& [name, original] : found.originals) {
        if (original.kind == Original::Kind::file) {
            const auto content = kept.find(name);
            if (content == kept.end()) {
                throw Error(ErrorKind::file, name);
            }
            original = content->second;
        }
    }
    return found;
}

void keep_originals(const ipc::Record& attempt, const std::string& place, Reach reach) {
    const std::string real = path::real(place);
    const std::string spelled = path::normalize(path::absolute(place));
    if (const std::string link =
            path::join(path::real(path::dirname(spelled)), path::basename(spelled));
        link != real && path::is_within(link, attempt.project)) {
        keep_below(attempt, link, Reach::itself);
    }
    if (path::is_within(real, attempt.project)) {
        keep_below(attempt, real, reach);
    } else if (reach == Reach::content && path::is_within(spelled, attempt.project) &&
               !spelled.starts_with(path::join(attempt.project, "build/")) && os::is_file(real)) {
        attempt.originals.add(ipc::Topic::written_through,
                              {path::relative(spelled, attempt.project)});
    }
}

void copy_as_it_was(const commands::Mirror& mirror, const Changes& changes,
                    commands::Leftovers leftovers) {
    const std::size_t root_length = path::join(mirror.root, "").size();
    const auto is_hidden = [&](const std::string& real) {
        const std::string name = real.substr(std::min(root_length, real.size()));
        const bool is_stale = name.starts_with("build/lib/")
                                  ? name.ends_with(".py") || name.ends_with(".so")
                                  : commands::is_build_leftover(name) && name != "build/lib" &&
                                        !name.starts_with("dist/");
        return mirror.is_inside(real) && (is_volatile(path::basename(real)) ||
                                          (leftovers == commands::Leftovers::dropped && is_stale) ||
                                          changes.added.contains(name));
    };
    static_cast<void>(commands::copy_project(mirror, {is_hidden}));
    for (const auto& [name, original] : changes.originals) {
        restore(mirror.of(path::join(mirror.root, name)), original);
    }
    mirror_surroundings(mirror);
}

std::string digest_of_tree(const std::string& root, const Changes& changes) {
    std::map<std::string, std::string> digests;
    add_digests(root, "", changes, digests);
    for (const auto& [name, original] : changes.originals) {
        digests[name] =
            original.kind == Original::Kind::folder ? "" : store::digest_of(original.content);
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
