#include "commands/build/freshness.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "os/path.hpp"

namespace pyext::commands {
namespace {

std::atomic<std::int64_t> own_work_since_ns = os::file_clock_ns();

/// For files of equal `size`. A short read counts as a difference, which costs only a copy.
bool have_same_bytes(const std::string& first, const std::string& second, std::uint64_t size) {
    const os::Descriptor left(::open(first.c_str(), O_RDONLY | O_CLOEXEC), first);
    const os::Descriptor right(::open(second.c_str(), O_RDONLY | O_CLOEXEC), second);
    if (!left.is_open() || !right.is_open()) {
        return false;
    }
    constexpr std::uint64_t largest_block = 1U << 16U;
    std::string left_block;
    std::string right_block;
    for (; size > 0; size -= left_block.size()) {
        left_block.resize(std::min(size, largest_block));
        right_block.resize(left_block.size());
        if (left.read_some(left_block) != left_block.size() ||
            right.read_some(right_block) != right_block.size() || left_block != right_block) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::int64_t run_start_ns() { return own_work_since_ns; }

void note_other_build(std::int64_t until_ns) {
    own_work_since_ns = std::max(run_start_ns(), until_ns + 1);
}

bool is_from_earlier_run(const os::FileStatus& file) { return file.changed_ns < run_start_ns(); }

bool is_newer(const std::string& source, const std::string& target) {
    const os::FileStatus existing = os::status(target);
    return existing.type == os::FileType::missing ||
           (existing.type == os::FileType::regular && (existing.mode & unfinished_mark) != 0) ||
           os::status(source).modified_ns > existing.modified_ns;
}

void discard_if_outdated(const std::string& source, const std::string& target, bool compare_mode) {
    const os::FileStatus copy = os::status(target);
    if (copy.type != os::FileType::regular || !is_from_earlier_run(copy)) {
        return;
    }
    const os::FileStatus original = os::status(source);
    const bool mode_differs = compare_mode && (original.mode | S_IWUSR) != (copy.mode | S_IWUSR);
    if (original.type == os::FileType::regular && (original.size != copy.size || mode_differs ||
                                                   !have_same_bytes(source, target, copy.size))) {
        os::remove_tree(target);
    }
}

void discard_earlier_files(const std::string& path) {
    const os::FileStatus found = os::status(path);
    const bool is_folder = found.type == os::FileType::directory && !os::is_symlink(path);
    if (is_folder) {
        for (const os::DirectoryEntry& entry : os::list_directory(path)) {
            discard_earlier_files(path::join(path, entry.name));
        }
    }
    if (is_from_earlier_run(found)) {
        is_folder ? ::rmdir(path.c_str()) : ::unlink(path.c_str());
    }
}

}  // namespace pyext::commands
