#include "sandbox/project_copy.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

bool is_environment_folder(const std::string& folder) {
    const std::string name = path::basename(folder);
    return name == ".tox" || name == ".nox" || os::is_file(path::join(folder, "pyvenv.cfg")) ||
           os::is_directory(path::join(folder, "conda-meta"));
}

void copy_one_file(const std::string& source, const std::string& target) {
    const os::Descriptor from(
        ::open(source.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), source);
    struct stat found{};
    if (!from.is_open() && errno != EACCES && errno != ENOENT) {
        throw Error::system("cannot read", source);
    }
    if (!from.is_open() || ::fstat(from.get(), &found) != 0 || !S_ISREG(found.st_mode)) {
        return;
    }
    const auto to = os::Descriptor::open(target, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    os::copy_contents(from, to);
    const std::array times{found.st_atim, found.st_mtim};
    ::fchmod(to.get(), (found.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
    ::futimens(to.get(), times.data());
}

struct ProjectCopier {
    const std::string& root;
    const Workspace& workspace;
    const Strings& omitted;
    Strings files{};

    /// Makes the folders and links, and lists the files.
    void lay_out(const std::string& folder) {
        os::make_directories(workspace.mirror_of(folder));
        for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
            std::string source = path::join(folder, entry.name);
            if (text::is_among(source, omitted)) {
                continue;
            }
            if (entry.is_symlink) {
                copy_link(source);
            } else if (entry.type == os::FileType::regular) {
                files.push_back(std::move(source));
            } else if (entry.type == os::FileType::directory &&
                       (folder != root || !is_environment_folder(source))) {
                lay_out(source);
            }
        }
    }

    void copy_link(const std::string& source) const {
        std::string target = read_link(source).value_or(".");
        const std::string meant = path::normalize(path::join(path::dirname(source), target));
        if (!path::is_within(meant, root)) {
            target = meant;
        } else if (path::is_absolute(target)) {
            target = workspace.mirror_of(meant);
        }
        if (::symlink(target.c_str(), workspace.mirror_of(source).c_str()) != 0) {
            throw Error::system("cannot copy", source);
        }
    }
};

}  // namespace

void copy_project(const std::string& root, const Workspace& workspace, const Strings& omitted) {
    constexpr std::size_t files_per_thread = 64;
    if (os::is_file(root)) {
        os::make_directories(workspace.mirror_of(path::dirname(root)));
        copy_one_file(root, workspace.mirror_of(root));
        return;
    }
    ProjectCopier copier{.root = root, .workspace = workspace, .omitted = omitted};
    copier.lay_out(root);
    os::parallel_for(copier.files.size(), files_per_thread, [&](std::size_t index) {
        copy_one_file(copier.files[index], workspace.mirror_of(copier.files[index]));
    });
}

}  // namespace pyext::sandbox
