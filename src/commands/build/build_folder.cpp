#include "commands/build/build_folder.hpp"

#include <map>

#include "commands/build/freshness.hpp"
#include "os/path.hpp"

namespace pyext::commands {
namespace {

/// Empty if no state is kept for `folder`.
std::string base_for_state(const std::string& build_base, const std::string& folder) {
    std::string base = path::absolute(build_base);
    // A base that holds the project holds its sources too.
    if (folder == base || !path::is_within(folder, base) ||
        path::is_within(path::current_directory(), base)) {
        return {};
    }
    return base;
}

}  // namespace

BuildFolder::BuildFolder(const std::string& build_base, const std::string& folder)
    : spelling_(path::join(folder, "")), absolute_(path::absolute(folder)) {
    static std::map<std::string, std::shared_ptr<BuildState>> states;
    std::shared_ptr<BuildState>& state = states[absolute_];
    if (!state) {
        state = std::make_shared<BuildState>(absolute_, base_for_state(build_base, absolute_));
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

}  // namespace pyext::commands
