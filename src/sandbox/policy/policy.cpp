#include "sandbox/policy/policy.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/text.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {

std::string_view name_of(Backend backend) {
    return backend == Backend::namespaces ? "namespaces" : "landlock";
}

/// realpath(3), but remembering each link: an empty mount namespace needs them made again.
std::optional<std::string> Policy::follow(const std::string& path) {
    constexpr int most_links = 40;
    if (!os::exists(path)) {
        return std::nullopt;
    }
    Strings pending = text::split(path, "/");
    std::ranges::reverse(pending);
    std::string reached = "/";
    std::map<std::string, std::string> passed;
    for (int followed = 0; !pending.empty() && followed <= most_links;) {
        const std::string next = path::normalize(path::join(reached, pending.back()));
        pending.pop_back();
        if (const auto target = plain_paths_.contains(next) ? std::nullopt : os::read_link(next)) {
            const Strings steps = text::split(*target, "/");
            pending.insert(pending.end(), steps.rbegin(), steps.rend());
            reached = path::is_absolute(*target) ? "/" : reached;
            passed[next] = *target;
            ++followed;
        } else {
            reached = next;
            plain_paths_.insert(next);
        }
    }
    if (!pending.empty()) {
        return std::nullopt;
    }
    links_.merge(passed);
    return reached;
}

void Policy::grant(const std::string& path, Access access) {
    if (const auto real = follow(path)) {
        grant_real(*real, access);
    }
}

void Policy::show_link(const std::string& path) {
    if (const auto target = os::read_link(path)) {
        links_[path] = *target;
    }
}

void Policy::grant_real(const std::string& real, Access access) {
    if (permits(real, access)) {
        return;
    }
    std::erase_if(grants_, [&](const auto& other) {
        return other.second <= access && path::is_within(other.first, real);
    });
    grants_[real] = access;
}

void Policy::grant_reading_around(const std::string& path, const std::string& hidden) {
    const auto real = follow(path);
    if (!real || *real == hidden) {
        return;
    }
    if (!path::is_within(hidden, *real)) {
        grant_real(*real, Access::read);
        return;
    }
    for (const os::DirectoryEntry& entry : os::list_directory(*real)) {
        if (entry.is_symlink) {
            follow(path::join(*real, entry.name));
        } else {
            grant_reading_around(path::join(*real, entry.name), hidden);
        }
    }
}

std::optional<Access> Policy::access_to(std::string_view real_path) const {
    std::optional<Access> widest;
    for (const auto& [granted, access] : grants_) {
        if (path::is_within(real_path, granted)) {
            widest = std::max(widest.value_or(access), access);
        }
    }
    return widest;
}

bool Policy::permits(std::string_view real_path, Access wanted) const {
    const auto access = access_to(real_path);
    return access && *access >= wanted;
}

}  // namespace pyext::sandbox
