#include "os/path.hpp"

#include <algorithm>
#include <boost/filesystem/operations.hpp>
#include <climits>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/text.hpp"

// What is written out here, Boost spells unlike `os.path`: it joins "a" and "/b" to "a/b", finds
// the name "." in "a/" and the extension ".rc" in ".rc", normalises "a/" to "a/.", and does not
// resolve a link that dangles.
namespace pyext::path {
namespace {

std::size_t name_start(std::string_view path) { return path.rfind('/') + 1; }

std::size_t extension_start(std::string_view path) {
    const std::size_t stem = path.find_first_not_of('.', name_start(path));
    const std::size_t dot = path.rfind('.');
    return dot != std::string_view::npos && dot > stem ? dot : path.size();
}

std::string resolve(const std::string& full, int& links_left) {
    std::string resolved(PATH_MAX, '\0');
    if (::realpath(full.c_str(), resolved.data()) != nullptr) {
        resolved.resize(resolved.find('\0'));
        return resolved;
    }
    const bool is_loop = errno == ELOOP;
    if (dirname(full) == full) {
        return full;
    }
    const std::string folder = resolve(dirname(full), links_left);
    resolved = normalize(join(folder, basename(full)));
    const auto target = is_loop ? std::nullopt : os::read_link(resolved);
    return target && links_left-- > 0 ? resolve(join(folder, *target), links_left) : resolved;
}

}  // namespace

std::string join(std::string_view base, std::string_view next) {
    if (base.empty() || is_absolute(next)) {
        return std::string(next);
    }
    std::string result;
    result.reserve(base.size() + next.size() + 1);
    result += base;
    if (!base.ends_with('/')) {
        result += '/';
    }
    result += next;
    return result;
}

std::string dirname(std::string_view path) {
    const std::string_view head = path.substr(0, name_start(path));
    const std::size_t last = head.find_last_not_of('/');
    return std::string(last == std::string_view::npos ? head : head.substr(0, last + 1));
}

std::string basename(std::string_view path) { return std::string(path.substr(name_start(path))); }

std::string extension(std::string_view path) {
    return std::string(path.substr(extension_start(path)));
}

std::string without_extension(std::string_view path) {
    return std::string(path.substr(0, extension_start(path)));
}

std::string normalize(std::string_view path) {
    std::string root = is_absolute(path) ? "/" : "";
    // POSIX leaves the meaning of exactly two leading slashes open, so they stay.
    if (path.starts_with("//") && !path.starts_with("///")) {
        root = "//";
    }
    std::string result = root;
    result.reserve(path.size());
    for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
        end = std::min(path.find('/', start), path.size());
        const std::string_view part = path.substr(start, end - start);
        if (part.empty() || part == ".") {
            continue;
        }
        const std::size_t last = name_start(result);
        if (part != ".." || result.empty() || std::string_view(result).substr(last) == "..") {
            result.append(result.size() > root.size() ? "/" : "").append(part);
        } else {
            result.resize(last > root.size() ? last - 1 : root.size());
        }
    }
    return result.empty() ? "." : result;
}

std::string absolute(std::string_view path) {
    return is_absolute(path) ? normalize(path) : normalize(join(current_directory(), path));
}

std::string relative(std::string_view path, std::string_view start) {
    const auto rooted = [](std::string_view each) {
        // Boost takes what follows two leading slashes for a host's name.
        const std::string full = absolute(each);
        return boost::filesystem::path(full.starts_with("//") ? full.substr(1) : full);
    };
    return rooted(path).lexically_relative(rooted(start)).string();
}

std::string real(std::string_view path) {
    int links_left = 40;  // The kernel's own limit.
    return resolve(is_absolute(path) ? std::string(path) : join(current_directory(), path),
                   links_left);
}

bool is_within(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) &&
           (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

bool stays_inside(std::string_view path) {
    for (bool more = true; more;) {
        const auto [part, rest, found] = text::partition(path, "/");
        if (part.empty() || part == "." || part == "..") {
            return false;
        }
        path = rest;
        more = found;
    }
    return true;
}

std::string current_directory() {
    boost::system::error_code problem;
    std::string directory = boost::filesystem::current_path(problem).string();
    if (problem) {
        throw Error::system("cannot find the folder", ".", problem.value());
    }
    return directory;
}

}  // namespace pyext::path
