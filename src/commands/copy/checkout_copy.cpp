#include "commands/copy/checkout_copy.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "os/error.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

/// A repository's folder can hold anything else, such as the other worktrees of a bare one.
bool is_repository_part(const std::string& name) {
    return name.ends_with("HEAD") || name.starts_with("sharedindex.") ||
           text::any_listed(
               "commondir config config.worktree description gitdir index info logs modules "
               "objects packed-refs refs reftable shallow",
               [&](std::string_view part) { return part == name; });
}

/// Replaces a file of the copy, unless a link of the project's would lead the write elsewhere.
void replace_in_copy(const std::string& file, std::string_view content) {
    if (const std::string folder = path::dirname(file);
        path::real(folder) == folder && os::is_directory(folder) && !os::is_directory(file)) {
        os::publish_file(file, content);
    }
}

void copy_repository(const std::string& folder, const Mirror& mirror, TreeCopier& copier,
                     CopyReport& report) {
    if (os::exists(mirror.of(folder) + "/HEAD")) {
        return;
    }
    for (const std::string& name : os::list_names(folder)) {
        if (is_repository_part(name)) {
            copier.add(path::join(folder, name), TreeCopier::Content::repository);
        }
    }
    copier.flush();
    if (!mirror.is_inside(folder)) {
        report.repositories.push_back(folder);
    }
}

void point_to_copies(const Checkout& checkout, const Mirror& mirror) {
    const std::string git = path::join(checkout.top, ".git");
    const std::string own = mirror.of(checkout.own);
    if (os::is_symlink(git)) {
        ::unlink(mirror.of(git).c_str());
        if (::symlink(own.c_str(), mirror.of(git).c_str()) != 0) {
            throw Error::system("cannot copy", git);
        }
    } else if (checkout.own != git && !read_git_file(mirror.of(git)).starts_with("gitdir: .")) {
        replace_in_copy(mirror.of(git), "gitdir: " + own + "\n");
    }
    if (checkout.own != checkout.common) {
        replace_in_copy(own + "/commondir", mirror.of(checkout.common) + "\n");
        replace_in_copy(own + "/gitdir", mirror.of(git) + "\n");
    }
    for (const char* const name : {"/config", "/config.worktree"}) {
        const std::string config = read_git_file(own + name);
        const std::string tree = git_setting(config, "core", "worktree");
        if (path::is_absolute(tree) && path::real(tree) == checkout.top) {
            replace_in_copy(own + name, fmt::format("{}\n[core]\n\tworktree = {}\n", config,
                                                    git_quoted(mirror.of(checkout.top))));
        }
    }
}

/// For a root that is only a part of the checkout. Of the other files, git needs those that steer
/// it and those that may have changed; it is told to take the rest as they are.
void copy_surroundings(const Checkout& checkout, GitIndex& index, const Mirror& mirror,
                       TreeCopier& copier) {
    for (const GitIndex::Entry& entry : index.entries()) {
        const std::string file = path::join(checkout.top, entry.name);
        struct stat found{};
        if (!path::stays_inside(entry.name) || mirror.is_inside(file) ||
            ::lstat(file.c_str(), &found) != 0) {
            continue;
        }
        if (S_ISDIR(found.st_mode) || index.describes(entry, found)) {
            index.assume_unchanged(entry);
        } else {
            copier.add(file, TreeCopier::Content::all);
        }
    }
    copier.flush();
}

void copy_steering_files(const Checkout& checkout, const Mirror& mirror, TreeCopier& copier) {
    for (std::string folder = mirror.root; folder != checkout.top;) {
        folder = path::dirname(folder);
        for (const char* const name : {".gitignore", ".gitattributes", ".gitmodules"}) {
            copier.add(path::join(folder, name), TreeCopier::Content::all);
        }
    }
    copier.flush();
}

/// Plumbing such as `git diff-index` takes a new inode for a change.
void describe_copies(const Checkout& checkout, GitIndex& index, const Mirror& mirror,
                     const TreeCopier& copier) {
    for (const GitIndex::Entry& entry : index.entries()) {
        const std::string file = path::join(checkout.top, entry.name);
        struct stat original{};
        struct stat copy{};
        if (!path::stays_inside(entry.name) || ::lstat(mirror.of(file).c_str(), &copy) != 0 ||
            ::lstat(file.c_str(), &original) != 0) {
            continue;
        }
        const bool is_unlike = copier.is_altered(file) || (copy.st_mode & S_IRUSR) == 0;
        if (is_unlike && index.has_size_of(entry, original)) {
            index.assume_unchanged(entry);
        } else if (index.describes(entry, original)) {
            index.describe(entry, copy);
        }
    }
}

void write_index(const std::string& original, GitIndex& index, const Mirror& mirror) {
    // A shared index is known by the checksum that it had.
    if (path::basename(original) == "index") {
        index.update_checksum();
    }
    replace_in_copy(mirror.of(original), index.bytes());
    // Git reads again each file that is not older than the index.
    if (struct stat found{}; ::stat(original.c_str(), &found) == 0) {
        const std::array<timespec, 2> times{found.st_atim, found.st_mtim};
        ::utimensat(AT_FDCWD, mirror.of(original).c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
    }
}

}  // namespace

std::optional<std::string> refused_part(const Checkout& checkout, const Mirror& mirror) {
    const auto is_open = [&](const std::string& folder) {
        return mirror.is_inside(folder) || mirror.may_read(folder);
    };
    if (!is_open(checkout.top)) {
        return checkout.top;
    }
    // The project cannot have written what is outside it.
    if (!mirror.is_inside(checkout.own) && checkout.is_named_by_repository()) {
        return std::nullopt;
    }
    for (const std::string& folder : {checkout.common, checkout.own}) {
        if (!is_open(folder)) {
            return folder;
        }
    }
    return std::nullopt;
}

void copy_checkout(const Checkout& checkout, const Mirror& mirror, TreeCopier& copier,
                   CopyReport& report) {
    copy_repository(checkout.common, mirror, copier, report);
    copy_repository(checkout.own, mirror, copier, report);
    point_to_copies(checkout, mirror);
    const bool is_partial = !mirror.is_inside(checkout.top);
    if (is_partial) {
        copy_steering_files(checkout, mirror, copier);
        report.repositories.push_back(checkout.top);
    }
    for (auto& [file, index] : checkout.indexes()) {
        if (index.entries().empty()) {
            continue;
        }
        if (is_partial) {
            copy_surroundings(checkout, index, mirror, copier);
        }
        describe_copies(checkout, index, mirror, copier);
        write_index(file, index, mirror);
    }
}

void follow_alternates(const Mirror& mirror, CopyReport& report) {
    constexpr std::size_t most_stores = 4096;
    for (std::size_t next = 0; next < report.shared.size() && next < most_stores; ++next) {
        for (const std::string& store : alternates_of(report.shared[next])) {
            Strings& list = mirror.is_inside(store) || mirror.may_read(store) ? report.shared
                                                                              : report.unreachable;
            if (os::is_directory(store) && !text::is_among(store, report.shared) &&
                !text::is_among(store, list)) {
                list.push_back(store);
            }
        }
    }
}

void add_ignore_patterns(const Checkout& checkout, const Mirror& mirror,
                         const std::string& patterns) {
    const std::string file = mirror.of(checkout.common) + "/info/exclude";
    if (!patterns.empty() && path::real(file) == file) {
        ::mkdir(path::dirname(file).c_str(), ACCESSPERMS);
        replace_in_copy(file, patterns + "\n" + read_git_file(file));
    }
}

}  // namespace pyext::commands
