#include "os/locks.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::os {
namespace {

/// This process and its ancestors, as /proc numbers them.
Strings own_lineage() {
    Strings lineage;
    for (std::string process = "self"; process != "0";) {
        // "PID (NAME) STATE PARENT ...", where the name can hold anything.
        const std::string status = read_file_if_present("/proc/" + process + "/stat").value_or("");
        const Strings fields = text::split(text::rpartition(status, ")").after);
        if (fields.size() < 2) {
            break;
        }
        lineage.emplace_back(text::partition(status, " ").before);
        process = fields[1];
    }
    return lineage;
}

}  // namespace

std::optional<Descriptor> lock_shared_slot(const std::string& path, unsigned count) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path);
    for (unsigned slot = 0; slot < count; ++slot) {
        struct flock range{};
        range.l_type = F_WRLCK;
        range.l_start = slot;
        range.l_len = 1;
        // Where locks do not work at all, running unbounded is better than never running.
        if (::fcntl(file.get(), F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES)) {
            return file;
        }
    }
    return std::nullopt;
}

bool is_locked_by_ancestor(const Descriptor& file) {
    const std::uint64_t inode = status(file).inode;
    const auto locks = read_file_if_present("/proc/locks");
    const Strings lineage = own_lineage();
    if (!locks || lineage.empty()) {
        return true;
    }
    // "1: FLOCK ADVISORY WRITE PID MAJOR:MINOR:INODE 0 EOF". On overlay file systems the device is
    // not the one that stat reports.
    return std::ranges::any_of(text::splitlines(*locks), [&](const std::string& line) {
        const Strings fields = text::split(line);
        return fields.size() > 5 && fields[1] == "FLOCK" && text::is_among(fields[4], lineage) &&
               fields[5].ends_with(fmt::format(":{}", inode));
    });
}

}  // namespace pyext::os
