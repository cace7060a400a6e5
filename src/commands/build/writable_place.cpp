#include "commands/build/writable_place.hpp"

#include <unistd.h>

#include <optional>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

std::optional<os::TemporaryDirectory>& substitute_root() {
    static std::optional<os::TemporaryDirectory> root;
    return root;
}

}  // namespace

std::string writable_place(const std::string& folder) {
    std::string nearest = path::normalize(folder);
    if (!path::stays_inside(nearest)) {
        return folder;
    }
    while (!nearest.empty() && !os::exists(nearest)) {
        nearest = path::dirname(nearest);
    }
    if (::access(path::join(".", nearest).c_str(), W_OK) == 0) {
        return folder;
    }
    std::optional<os::TemporaryDirectory>& root = substitute_root();
    return path::join((root ? *root : root.emplace()).path(), path::normalize(folder));
}

std::string original_place(const std::string& path) {
    const std::optional<os::TemporaryDirectory>& root = substitute_root();
    return root && path.starts_with(root->path() + "/") ? path.substr(root->path().size() + 1)
                                                        : path;
}

}  // namespace pyext::commands
