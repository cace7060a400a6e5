#include "commands/source_copy.hpp"

#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <vector>

#include "commands/copy_file.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "project/files/discovery.hpp"
#include "project/files/walk.hpp"

namespace pyext::commands {
namespace {

struct SourceCopier {
    const std::string& root;
    const std::string& mirror;
    const OmitFromCopy& omit;
    std::vector<Copy> copies{};

    [[nodiscard]] std::string mirror_of(const std::string& source) const {
        return source == root ? mirror
                              : path::join(mirror, source.substr(path::join(root, "").size()));
    }

    void lay_out(const std::string& folder) {
        os::make_directories(mirror_of(folder));
        for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
            const std::string source = path::join(folder, entry.name);
            if (source == mirror || omit(source)) {
                continue;
            }
            if (entry.is_symlink) {
                copy_link(source);
            } else if (entry.type == os::FileType::directory) {
                lay_out(source);
            } else if (entry.type == os::FileType::regular && ::access(source.c_str(), R_OK) == 0) {
                copies.push_back({source, mirror_of(source)});
            }
        }
        project::check_name_count(copies.size(), folder);
    }

    void copy_link(const std::string& source) const {
        std::string destination = boost::filesystem::read_symlink(source).string();
        const std::string meant = path::normalize(path::join(path::dirname(source), destination));
        if (!path::is_within(meant, root)) {
            destination = meant;
        } else if (path::is_absolute(destination)) {
            destination = mirror_of(meant);
        }
        if (::symlink(destination.c_str(), mirror_of(source).c_str()) != 0) {
            throw Error::system("cannot copy", source);
        }
    }
};

}  // namespace

std::string tree_to_copy(const std::string& project,
                         const std::optional<std::string>& project_root) {
    std::string root = path::real(project_root.value_or(project));
    if (!path::is_within(project, root)) {
        throw Error(ErrorKind::usage, "--project-root " + text::quoted(root) + " does not hold " +
                                          text::quoted(project));
    }
    return root;
}

void copy_source_tree(const std::string& root, const std::string& mirror,
                      const OmitFromCopy& omit) {
    SourceCopier copier{root, mirror, omit};
    if (os::is_directory(root)) {
        copier.lay_out(root);
    } else {
        copier.copies.push_back({root, mirror});
    }
    copy_files(copier.copies, {.make_writable = true});
}

bool is_environment_folder(const std::string& folder) {
    return text::is_among(path::basename(folder), {".tox", ".nox"}) ||
           os::is_file(path::join(folder, "pyvenv.cfg")) ||
           os::is_directory(path::join(folder, "conda-meta"));
}

std::optional<std::string> copy_for_build(const std::string& root, const std::string& mirror,
                                          const OmitFromCopy& omit) {
    std::string objects = path::join(root, ".git/objects");
    const bool is_shared = os::is_directory(objects) && path::real(objects) == objects &&
                           !omit(path::dirname(objects));
    copy_source_tree(root, mirror, [&](const std::string& source) {
        return (is_shared && source == objects) || omit(source) ||
               (path::dirname(source) == root && is_environment_folder(source));
    });
    if (!is_shared) {
        return std::nullopt;
    }
    // Git reads the objects of an alternate store, and never writes there.
    os::make_directories(path::join(mirror, ".git/objects/info"));
    os::write_file(path::join(mirror, ".git/objects/info/alternates"), objects + "\n");
    return objects;
}

void copy_for_clean_build(const std::string& root, const std::string& mirror) {
    // Some projects keep sources in build/ or dist/, so only what builds put there is left out.
    const project::NameFilter leftovers({"build/lib", "build/lib.*-*", "build/temp.*-*",
                                         "build/bdist.*-*", "build/scripts-[0-9]*",
                                         "build/.pyext-*", "dist/*.whl", "dist/*.tar.gz"});
    const std::size_t root_length = path::join(root, "").size();
    copy_for_build(root, mirror, [&](const std::string& source) {
        return leftovers.matches(source.substr(root_length));
    });
}

}  // namespace pyext::commands
