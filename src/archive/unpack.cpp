#include "archive/unpack.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <unordered_set>
#include <vector>

#include "archive/archive_reader.hpp"
#include "archive/reproducible.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::archive {
namespace {

using MemberKind = ArchivedMember::Kind;

/// Checks the members of one archive, as far as their headers tell.
struct MemberInspector {
    const std::string& sdist;
    const UnpackLimits& limits;
    std::size_t members = 0;
    std::uint64_t bytes = 0;
    std::uint64_t name_bytes = 0;
    std::unordered_set<std::size_t> folders{};  ///< The hashes of their names.

    [[noreturn]] void refuse(const std::string& reason) const {
        throw Error(ErrorKind::file, "refused, because " + reason).at(sdist);
    }

    [[noreturn]] void refuse(const ArchivedMember& member, std::string_view reason) const {
        refuse(fmt::format("its member {} {}", text::quoted(member.name.substr(0, 200)), reason));
    }

    void add_bytes(std::uint64_t size) {
        if (size > limits.bytes - bytes) {
            refuse(fmt::format("it unpacks to more than the limit of {} MiB", limits.bytes >> 20U));
        }
        bytes += size;
    }

    /// A name can imply a hundred folders that no member lists, and links are kept in memory.
    void add_names(const ArchivedMember& member) {
        if (std::max(member.name.size(), member.link_target.size()) >= PATH_MAX) {
            refuse(member, "has a name or target longer than any path");
        }
        name_bytes += member.name.size() + member.link_target.size();
        if (name_bytes > limits.name_bytes) {
            refuse(fmt::format("its names take more than the limit of {} MiB",
                               limits.name_bytes >> 20U));
        }
        auto above = text::rpartition(member.name, "/");
        while (above.found && folders.insert(std::hash<std::string_view>()(above.before)).second) {
            above = text::rpartition(above.before, "/");
        }
        if (folders.size() > limits.members) {
            refuse(fmt::format("it has more than the limit of {} folders", limits.members));
        }
    }

    static bool leaves_folder(const std::string& name) {
        return path::is_absolute(name) || text::is_among("..", text::split(name, "/"));
    }

    void check(const ArchivedMember& member) {
        if (++members > limits.members) {
            refuse(fmt::format("it has more than the limit of {} members", limits.members));
        }
        add_bytes(member.size);
        add_names(member);
        if (std::cmp_greater(std::ranges::count(member.name, '/'), limits.depth)) {
            refuse(member, fmt::format("lies deeper than the limit of {} folders", limits.depth));
        }
        if (leaves_folder(member.name)) {
            refuse(member, "would land outside the folder");
        }
        const std::string destination =
            member.kind == MemberKind::symlink
                ? path::normalize(
                      path::join(path::dirname(path::normalize(member.name)), member.link_target))
                : member.link_target;
        if (leaves_folder(destination)) {
            refuse(member, "is a link that leads outside the folder");
        }
        if (member.kind == MemberKind::other) {
            refuse(member, "is a device or a pipe");
        }
    }
};

/// No link exists until every file has been written, so no write can be led astray by one.
class Unpacker {
public:
    Unpacker(const std::string& sdist, const std::string& folder, const UnpackLimits& limits)
        : root_(path::real(folder)), inspector_{sdist, limits}, reader_(sdist) {}

    void run() {
        while (std::optional<ArchivedMember> member = reader_.next()) {
            member->name = spelled_here(*member, member->name);
            member->link_target = spelled_here(*member, member->link_target);
            inspector_.check(*member);
            survey_if_large();
            if (member->kind == MemberKind::symlink) {
                links_.push_back(std::move(*member));
            } else if (member->kind == MemberKind::folder) {
                os::make_directories(place_of(member->name));
            } else {
                write(*member);
            }
        }
        std::ranges::for_each(links_, [this](const auto& link) { make_link(link); });
        for (const ArchivedMember& link : links_) {
            const std::string place = place_of(link.name);
            if (!path::is_within(path::real(path::join(path::dirname(place), link.link_target)),
                                 root_)) {
                inspector_.refuse(link, "is a link that leads outside the folder");
            }
        }
    }

private:
    /// An archive's names are text. One that is not keeps its bytes, as it did when it was packed.
    [[nodiscard]] std::string spelled_here(const ArchivedMember& member,
                                           const std::string& stored) const {
        const auto name = text::is_utf8(stored) ? os::text_as_name(stored) : stored;
        if (!name) {
            inspector_.refuse(member,
                              "cannot be spelled in " + os::name_encoding() + "; set PYTHONUTF8=1");
        }
        return *name;
    }

    [[nodiscard]] std::string place_of(const std::string& name) const {
        return path::normalize(path::join(root_, name));
    }

    /// Reading headers is far quicker than writing files, so a large archive is checked to its end
    /// before more of it reaches the disk. Most sdists are small, and are read only once.
    void survey_if_large() {
        constexpr unsigned share = 16;
        const UnpackLimits& limits = inspector_.limits;
        if (surveyed_ || (inspector_.members + inspector_.folders.size() < limits.members / share &&
                          inspector_.bytes < limits.bytes / share)) {
            return;
        }
        MemberInspector survey{inspector_.sdist, limits};
        ArchiveReader headers(inspector_.sdist);
        while (const std::optional<ArchivedMember> member = headers.next()) {
            survey.check(*member);
        }
        surveyed_ = true;
    }

    void write(const ArchivedMember& member) {
        const std::string place = place_of(member.name);
        if (std::string parent = path::dirname(place); parent != last_folder_) {
            os::make_directories(parent);
            last_folder_ = std::move(parent);
        }
        const bool is_link = member.kind == MemberKind::hard_link;
        if (is_link && place == place_of(member.link_target)) {
            return;
        }
        const auto file =
            os::Descriptor::open(place, O_WRONLY | O_CREAT | O_TRUNC, archive_mode(member.mode));
        if (is_link) {
            const auto original = os::Descriptor::open(place_of(member.link_target), O_RDONLY);
            inspector_.add_bytes(os::status(original).size);
            os::copy_contents(original, file);
        } else {
            reader_.extract(member, file);
        }
        // Cython compares a shipped C file's time with its source's.
        const timespec time{member.modified_seconds, member.modified_nanoseconds};
        ::futimens(file.get(), std::array{time, time}.data());
    }

    void make_link(const ArchivedMember& link) const {
        const std::string place = place_of(link.name);
        for (std::string above = path::dirname(place); above.size() > root_.size();
             above = path::dirname(above)) {
            if (os::is_symlink(above)) {
                inspector_.refuse(link, "lies behind another link");
            }
        }
        os::make_directories(path::dirname(place));
        if (::symlink(link.link_target.c_str(), place.c_str()) != 0) {
            inspector_.refuse(
                link, "is a link that cannot be made: " + std::generic_category().message(errno));
        }
    }

    std::string root_;
    MemberInspector inspector_;
    ArchiveReader reader_;
    std::vector<ArchivedMember> links_;
    std::string last_folder_;
    bool surveyed_ = false;
};

}  // namespace

std::string unpack_sdist(const std::string& sdist, const std::string& folder,
                         const UnpackLimits& limits) {
    Unpacker(sdist, folder, limits).run();
    return project_folder_in(folder);
}

std::string project_folder_in(const std::string& folder) {
    std::vector<os::DirectoryEntry> top = os::list_directory(folder);
    // Archivers on macOS put these beside the real folder.
    std::erase_if(top, [](const auto& entry) {
        return entry.name.starts_with("._") || entry.name == "__MACOSX";
    });
    const bool has_one_folder = top.size() == 1 && top.front().type == os::FileType::directory;
    return has_one_folder ? path::join(folder, top.front().name) : folder;
}

}  // namespace pyext::archive
