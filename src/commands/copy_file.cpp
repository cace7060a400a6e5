#include "commands/copy_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <boost/filesystem/operations.hpp>
#include <map>

#include "commands/build/freshness.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "project/files/walk.hpp"

namespace pyext::commands {
namespace {

namespace fs = boost::filesystem;

/// Scripts catch `DistutilsFileError` around these calls, not `OSError`.
template <typename Action>
auto with_file_errors(const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw error.kind() == ErrorKind::system ? Error(ErrorKind::file, error.message()) : error;
    }
}

os::Descriptor open_copy_source(const std::string& source, struct stat& found) {
    // Without O_NONBLOCK, opening a FIFO would wait for ever.
    os::Descriptor file = os::Descriptor::open_to_scan(source, O_NONBLOCK);
    if (!file.is_open() || ::fstat(file.get(), &found) != 0) {
        throw Error::system("cannot copy", source);
    }
    if (!S_ISREG(found.st_mode)) {
        throw Error(ErrorKind::file,
                    fmt::format("cannot copy {}: it is not a regular file", text::quoted(source)));
    }
    return file;
}

/// Not open if the target is there and up to date. Most targets are new, and cost one call.
os::Descriptor create_copy_target(const Copy& copy, CopyOptions options) {
    constexpr int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int number = ::open(copy.target.c_str(), flags, 0666 | unfinished_mark);
    if (number < 0 && errno == EEXIST) {
        if (copy.when == CopyWhen::changed) {
            discard_if_outdated(copy.source, copy.target, options.keep_mode);
        }
        if (copy.when != CopyWhen::always && !is_newer(copy.source, copy.target)) {
            return {};
        }
        if (::unlink(copy.target.c_str()) != 0 && errno != ENOENT) {
            throw Error::system("cannot replace", copy.target);
        }
        number = ::open(copy.target.c_str(), flags, 0666 | unfinished_mark);
    }
    if (number < 0) {
        throw Error::system("cannot create", copy.target);
    }
    return os::Descriptor(number, copy.target);
}

void copy_attributes(const struct stat& source, const os::Descriptor& target,
                     const std::string& name, CopyOptions options) {
    const std::array<timespec, 2> times{source.st_atim, source.st_mtim};
    const unsigned created = os::status(target).mode;
    const unsigned mode = options.keep_mode
                              ? (source.st_mode & 07777U) | (options.make_writable ? S_IWUSR : 0U)
                              : created & ~unfinished_mark;
    if ((options.keep_times && ::futimens(target.get(), times.data()) != 0) ||
        (created != mode && ::fchmod(target.get(), mode) != 0)) {
        throw Error::system("cannot set the mode and time of", name);
    }
}

struct TreePlanner : TreePlan {
    TreeLinks links;
    project::FolderReader reader{};

    void plan(const std::string& source, const std::string& target) {
        if (::access(source.c_str(), R_OK) != 0) {
            throw Error::system("cannot list", source);
        }
        const std::vector<os::DirectoryEntry>& entries = reader.list(source);
        os::make_directories(target);
        for (const os::DirectoryEntry& entry : entries) {
            if (!is_debris(entry.name)) {
                add(source, entry, path::join(target, entry.name));
            }
        }
        project::check_name_count(outputs.size(), source);
    }

    void add(const std::string& folder, const os::DirectoryEntry& entry,
             const std::string& target) {
        const std::string source = path::join(folder, entry.name);
        if (entry.is_symlink && links == TreeLinks::keep) {
            boost::system::error_code problem;
            fs::copy_symlink(source, target, problem);
            if (problem) {
                throw Error::system("cannot create the link", target, problem.value());
            }
            outputs.push_back(target);
        } else if (entry.type != os::FileType::directory) {
            copies.emplace_back(source, target);
            outputs.push_back(target);
        } else if (project::can_descend(folder, entry)) {
            plan(source, target);
        }
    }
};

}  // namespace

bool is_debris(std::string_view name) {
    return name.starts_with(".nfs") || os::is_temporary_name(name);
}

// Boost 1.74's `copy_file` waits for the disk after each file, and takes 6 times the processor
// time.
bool copy_file(const Copy& copy, CopyOptions options) {
    return with_file_errors([&] {
        struct stat found{};
        const os::Descriptor source = open_copy_source(copy.source, found);
        const os::Descriptor target = create_copy_target(copy, options);
        if (!target.is_open()) {
            return false;
        }
        if (log::is_shown(log::Level::debug)) {
            log::debug(text::printable(fmt::format("copying {} -> {}", copy.source, copy.target)));
        }
        try {
            os::copy_contents(source, target);
        } catch (const Error&) {
            ::unlink(copy.target.c_str());  // On a full disk, the room is wanted.
            throw;
        }
        copy_attributes(found, target, copy.target, options);
        return true;
    });
}

void copy_files(const std::vector<Copy>& copies, CopyOptions options) {
    // Creating a file locks its folder, so each folder goes to one thread. Neighbours go together,
    // since they would also queue for their parent.
    std::map<std::string, std::vector<const Copy*>> by_folder;
    for (const Copy& copy : copies) {
        const std::string folder = path::dirname(copy.target);
        by_folder[text::contains(folder, "..") ? path::normalize(folder) : folder].push_back(&copy);
    }
    constexpr std::size_t files_per_batch = 48;
    std::vector<std::vector<const Copy*>> batches(1);
    for (const auto& [folder, members] : by_folder) {
        if (batches.back().size() >= files_per_batch) {
            batches.emplace_back();
        }
        batches.back().insert(batches.back().end(), members.begin(), members.end());
    }
    os::parallel_for(batches.size(), 1, [&](std::size_t index) {
        std::string made;
        for (const Copy* copy : batches[index]) {
            if (std::string folder = path::dirname(copy->target); folder != made) {
                with_file_errors([&] { os::make_directories(folder); });
                made = std::move(folder);
            }
            copy_file(*copy, options);
        }
    });
}

bool link_file(const std::string& source, const std::string& target, LinkKind kind) {
    const os::FileStatus existing = os::status(target);
    if (existing.type != os::FileType::missing && existing == os::status(source)) {
        return false;
    }
    boost::system::error_code problem;
    if (kind == LinkKind::hard) {
        fs::create_hard_link(source, target, problem);
        return !problem;
    }
    fs::create_symlink(source, target, problem);
    if (problem) {
        throw Error::system("cannot create the link", target, problem.value());
    }
    return true;
}

std::string move_file(const std::string& source, std::string target) {
    const auto refusal = [&](std::string_view reason) {
        return Error(ErrorKind::file, fmt::format("cannot move {} to {}: {}", text::quoted(source),
                                                  text::quoted(target), reason));
    };
    if (!os::is_file(source)) {
        throw refusal("it is not a regular file");
    }
    if (os::is_directory(target)) {
        target = path::join(target, path::basename(source));
    } else if (os::exists(target)) {
        throw refusal("that file already exists");
    }
    boost::system::error_code problem;
    fs::rename(source, target, problem);
    if (problem.value() == EXDEV) {
        copy_file({source, target}, {});
        fs::remove(source, problem);
        if (problem) {
            ::unlink(target.c_str());
        }
    }
    if (problem) {
        throw refusal(problem.message());
    }
    return target;
}

TreePlan plan_tree_copy(const std::string& source, const std::string& target, TreeLinks links) {
    if (!os::is_directory(source)) {
        throw Error(ErrorKind::file, fmt::format("cannot copy the tree {}: it is not a folder",
                                                 text::quoted(source)));
    }
    TreePlanner planner{{}, links};
    planner.reader.read_ahead(source);
    with_file_errors([&] { planner.plan(source, target); });
    return {std::move(planner.copies), std::move(planner.outputs)};
}

}  // namespace pyext::commands
