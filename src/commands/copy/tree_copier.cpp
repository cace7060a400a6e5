#include "commands/copy/tree_copier.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "commands/copy/git_checkout.hpp"
#include "os/error.hpp"
#include "project/files/walk.hpp"

namespace pyext::commands {
namespace {

bool is_object_store(const std::string& folder) {
    return path::basename(folder) == "objects" &&
           os::is_file(path::join(path::dirname(folder), "HEAD")) &&
           os::is_directory(path::join(path::dirname(folder), "refs"));
}

}  // namespace

bool TreeCopier::is_tracked(const std::string& source) const {
    return std::ranges::binary_search(filter_.tracked, source);
}

bool TreeCopier::holds_tracked(const std::string& folder) const {
    const auto first = std::ranges::lower_bound(filter_.tracked, folder + "/");
    return first != filter_.tracked.end() && first->starts_with(folder + "/");
}

void TreeCopier::add(const std::string& source, Content content) {
    const std::string folder = path::dirname(source);
    const os::DirectoryEntry entry{path::basename(source), os::status(source).type,
                                   os::is_symlink(source)};
    if (path::real(folder) == folder && (entry.is_symlink || entry.type != os::FileType::missing)) {
        os::make_directories(mirror_.of(folder));
        add_entry(source, entry, content);
    }
}

void TreeCopier::add_entry(const std::string& source, const os::DirectoryEntry& entry,
                           Content content) {
    if (source != mirror_.root && (source == mirror_.top || filter_.is_hidden(source))) {
        return;
    }
    if (content == Content::tracked ||
        (content == Content::all && filter_.is_dispensable(source))) {
        if (!is_tracked(source) && !holds_tracked(source)) {
            return;
        }
        content = is_tracked(source) ? Content::all : Content::tracked;
    }
    if (entry.name == ".git" && content != Content::repository) {
        checkouts_.push_back(path::dirname(source));
        content = Content::repository;
    }
    if (entry.is_symlink) {
        add_link(source);
    } else if (entry.type == os::FileType::directory) {
        add_folder(source, content);
    } else if (entry.type != os::FileType::regular) {
        return;
    } else if (source == mirror_.root || ::access(source.c_str(), R_OK) == 0) {
        copies_.push_back({source, mirror_.of(source)});
    } else if (is_tracked(source)) {
        // Git must not miss it, and the build must not be able to read it.
        os::write_file(mirror_.of(source), "", os::status(source).mode & 0111U);
        altered_.insert(source);
    }
}

void TreeCopier::add_folder(const std::string& folder, Content content) {
    os::make_directories(mirror_.of(folder));
    if (content == Content::repository && is_object_store(folder)) {
        share_objects(folder);
        return;
    }
    if (content == Content::all && path::basename(folder) == "build") {
        report_.build_bases.push_back(folder);
    }
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        add_entry(path::join(folder, entry.name), entry, content);
    }
    project::check_name_count(copies_.size(), folder);
}

/// Git reads the objects of an alternate store, and never writes there.
void TreeCopier::share_objects(const std::string& objects) {
    os::make_directories(mirror_.of(objects) + "/info");
    os::write_file(mirror_.of(objects) + "/info/alternates",
                   (text::contains(objects, "\n") ? git_quoted(objects) : objects) + "\n");
    report_.shared.push_back(objects);
}

void TreeCopier::add_link(const std::string& source) {
    const std::string copy = mirror_.of(source);
    const std::string written = os::read_link(source).value_or(source);
    const std::string meant = path::normalize(path::join(path::dirname(source), written));
    std::string destination = written;
    if (path::is_absolute(written)) {
        destination = mirror_.is_inside(meant) ? mirror_.of(meant) : written;
    } else if (path::normalize(path::join(path::dirname(copy), written)) != mirror_.of(meant)) {
        destination = meant;  // It climbs past the top of the file system.
    } else if (!mirror_.is_inside(meant)) {
        link_ends_.insert(meant);
    }
    if (destination != written) {
        altered_.insert(source);
    }
    struct stat found{};
    if (::lstat(source.c_str(), &found) != 0 ||
        (::symlink(destination.c_str(), copy.c_str()) != 0 && errno != EEXIST)) {
        throw Error::system("cannot copy", source);
    }
    const std::array<timespec, 2> times{found.st_atim, found.st_mtim};
    ::utimensat(AT_FDCWD, copy.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

void TreeCopier::flush() { copy_files(std::exchange(copies_, {}), {.make_writable = true}); }

void TreeCopier::connect_links() {
    for (const std::string& end : link_ends_) {
        connect(end);
    }
}

/// One link does it, at the first step that the mirror lacks.
void TreeCopier::connect(const std::string& real) {
    std::string reached = "/";
    for (const std::string& step : text::split(real.substr(1), "/")) {
        reached = path::join(reached, step);
        const std::string place = mirror_.of(reached);
        if (::symlink(reached.c_str(), place.c_str()) == 0) {
            report_.links.push_back(place);
        }
        if (os::is_symlink(place) || !os::is_directory(place)) {
            return;
        }
    }
    if (real != mirror_.root && path::is_within(mirror_.root, real) && mirror_.may_read(real)) {
        for (const std::string& name : os::list_names(real)) {
            // Through that, git would write to the real repository.
            if (name != ".git") {
                connect(path::join(real, name));
            }
        }
    }
}

}  // namespace pyext::commands
