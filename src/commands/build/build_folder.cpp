#include "commands/build/build_folder.hpp"

#include <map>

#include "commands/build/freshness.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

constexpr std::string_view state_file_prefix = ".pyext-state-";

std::string state_file_for(const std::string& build_base, const std::string& folder) {
    const std::string base = path::absolute(build_base);
    // A base that holds the project holds its sources too.
    if (folder == base || !path::is_within(folder, base) ||
        path::is_within(path::current_directory(), base)) {
        return {};
    }
    const std::string name = text::replace(path::relative(folder, base), "/", "%");
    return path::join(base, std::string(state_file_prefix) + name);
}

}  // namespace

BuildFolder::BuildFolder(const std::string& build_base, const std::string& folder)
    : spelling_(path::join(folder, "")), absolute_(path::absolute(folder)) {
    static std::map<std::string, std::shared_ptr<BuildState>> states;
    std::shared_ptr<BuildState>& state = states[absolute_];
    if (!state) {
        state = std::make_shared<BuildState>(absolute_, state_file_for(build_base, absolute_));
    }
    state_ = state;
}

std::optional<std::string> BuildFolder::name_inside(const std::string& path) const {
    if (path.starts_with(spelling_) && path::stays_inside(path.substr(spelling_.size()))) {
        return path.substr(spelling_.size());
    }
    const std::string name = path::relative(path, absolute_);
    return path::stays_inside(name) ? std::optional(name) : std::nullopt;
}

void BuildFolder::claim(const std::string& owner, const Strings& paths) {
    Strings names;
    for (const std::string& path : paths) {
        if (auto name = name_inside(path)) {
            names.push_back(std::move(*name));
        }
    }
    state_->claim(owner, names);
}

void BuildFolder::admit(const std::string& owner, std::vector<Copy>& copies) {
    Strings names;
    for (Copy& copy : copies) {
        auto name = name_inside(copy.target);
        // A file listed both as a module and as data keeps the mode of its first copy.
        copy.when = name && state_->is_claimed(*name) ? CopyWhen::newer : CopyWhen::changed;
        // A script may generate its sources in this very folder. Those are not pyext's to remove.
        if (name && !text::contains(copy.source, spelling_)) {
            names.push_back(std::move(*name));
        }
    }
    state_->claim(owner, names);
}

void BuildFolder::prepare(const std::string& owner, const Copy& copy, bool compare_mode) {
    std::vector<Copy> copies{copy};
    admit(owner, copies);
    if (copies.front().when == CopyWhen::changed) {
        discard_if_outdated(copy.source, copy.target, compare_mode);
    }
}

void BuildFolder::fill(const std::string& owner, std::vector<Copy> copies, CopyOptions options,
                       bool force) {
    admit(owner, copies);
    for (Copy& copy : copies) {
        copy.when = force ? CopyWhen::always : copy.when;
    }
    copy_files(copies, options);
}

void forget_build_state(const std::string& build_base) {
    for (const os::DirectoryEntry& entry : os::list_directory(build_base)) {
        if (entry.name.starts_with(state_file_prefix) || os::is_temporary_name(entry.name)) {
            os::remove_tree(path::join(build_base, entry.name));
        }
    }
}

}  // namespace pyext::commands
