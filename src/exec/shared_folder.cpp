#include "exec/shared_folder.hpp"

namespace pyext::exec {

void SharedFolder::adopt(std::string path) {
    const std::scoped_lock lock(lock_);
    path_ = std::move(path);
}

std::string SharedFolder::path(const Context& context) {
    const std::scoped_lock lock(lock_);
    if (!path_) {
        path_ = owned_.emplace(context.temporary_directory()).path();
    }
    return *path_;
}

std::optional<std::string> SharedFolder::path_if_made() const {
    const std::scoped_lock lock(lock_);
    return path_;
}

void SharedFolder::remove() {
    const std::scoped_lock lock(lock_);
    owned_.reset();
    path_.reset();
}

}  // namespace pyext::exec
