#include "project/files/file_list.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "os/checksum.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/names.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "project/files/walk.hpp"

namespace pyext::project {
namespace {

constexpr std::array<std::string_view, 7> version_control_folders{"RCS",  "CVS",  ".svn",  ".hg",
                                                                  ".git", ".bzr", "_darcs"};

constexpr std::int64_t one_second_ns = 1'000'000'000;
constexpr std::uint64_t largest_derived_list = std::uint64_t{256} << 20U;

/// Never zero, which is what archives and coarse file systems give.
std::int64_t derived_mark_ns(std::string_view list) {
    return (1 + (std::int64_t{os::checksum(list)} % 999'999)) * 1000;
}

/// If this is refused, the list is carried over as setuptools would.
void set_derived_mark(const os::Descriptor& file, std::string_view list) {
    // The second before, so that the time is never in the future.
    const std::int64_t second = (os::status(file).modified_ns / one_second_ns) - 1;
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {second, derived_mark_ns(list)}}};
    ::futimens(file.get(), times.data());
}

}  // namespace

bool is_listable_name(const std::string& path, EggInfoPaths egg_info) {
    if (!text::is_utf8(os::name_as_text(path))) {
        log::warning(fmt::format("leaving out {}: its name is not {}", text::quoted(path),
                                 os::name_encoding()));
        return false;
    }
    if (path.ends_with(".tmp") && os::is_temporary_name(path::basename(path))) {
        return false;
    }
    return egg_info == EggInfoPaths::keep || !text::contains(path, ".egg-info");
}

Strings listable_paths(Strings paths, EggInfoPaths egg_info) {
    constexpr std::size_t paths_per_thread = 500;
    std::erase_if(paths, [&](const std::string& path) {
        return path.find('\0') != std::string::npos || !is_listable_name(path, egg_info);
    });
    os::parallel_for(paths.size(), paths_per_thread, [&](std::size_t index) {
        if (!os::exists(paths[index])) {
            paths[index].clear();
        }
    });
    std::erase(paths, "");
    return paths;
}

Strings sort_file_list(const Strings& paths) {
    std::vector<std::pair<std::string_view, std::string_view>> parts;
    parts.reserve(paths.size());
    for (const std::string_view path : paths) {
        parts.emplace_back(path.substr(0, path::dirname(path).size()),
                           path.substr(path.rfind('/') + 1));
    }
    std::ranges::stable_sort(parts);
    Strings sorted;
    sorted.reserve(parts.size());
    for (const auto& [folder, name] : parts) {
        sorted.push_back(path::join(folder, name));
    }
    return sorted;
}

Strings read_file_list(const std::string& file) {
    const std::string list = os::read_text(file);
    check_name_count(static_cast<std::size_t>(std::ranges::count(list, '\n')), file);
    Strings paths;
    for (const std::string& line : text::split(list, "\n")) {
        const std::string_view path = text::strip(line);
        // No file has a longer name, and taking one apart costs many times its size.
        if (!path.empty() && path.size() < PATH_MAX && !path.starts_with('#')) {
            paths.emplace_back(path);
        }
    }
    return paths;
}

StandardPruning::StandardPruning(const Strings& top_folders) {
    for (const std::string& folder : top_folders) {
        top_folders_.emplace_back(folder, Wildcard::Syntax::distutils)
            .append("/*", Wildcard::Syntax::shell);
    }
}

bool StandardPruning::drops(std::string_view path) const {
    for (auto parts = text::partition(path, "/"); parts.found;
         parts = text::partition(parts.after, "/")) {
        if (std::ranges::count(version_control_folders, parts.before) != 0) {
            return true;
        }
    }
    return std::ranges::any_of(top_folders_,
                               [&](const Wildcard& top) { return top.matches(path); });
}

void publish_derived_list(const std::string& sources_file, std::string_view list) {
    os::PendingFile pending(sources_file);
    pending.file().write_all(list);
    set_derived_mark(pending.file(), list);
    pending.commit();
}

void mark_as_derived(const std::string& sources_file) {
    const auto file = os::Descriptor::open(sources_file, O_RDONLY);
    set_derived_mark(file, file.read_all());
}

bool is_marked_as_derived(const std::string& sources_file) {
    const os::FileStatus found = os::status(sources_file);
    return found.type == os::FileType::regular && found.size <= largest_derived_list &&
           found.modified_ns % one_second_ns == derived_mark_ns(os::read_file(sources_file));
}

}  // namespace pyext::project
