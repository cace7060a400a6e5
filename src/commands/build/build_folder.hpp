#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "commands/build/build_state.hpp"
#include "commands/copy_file.hpp"

namespace pyext::commands {

/// A folder that a build command fills, such as build/lib. An owner is the name of that command.
/// All objects for one folder share one `BuildState`, and belong on one thread at a time.
class BuildFolder {
public:
    /// State is kept only for a folder inside `build_base`: elsewhere pyext removes nothing.
    BuildFolder(const std::string& build_base, const std::string& folder);

    /// See `BuildState`. Paths outside the folder are ignored.
    void claim(const std::string& owner, const Strings& paths);
    void settle(const std::string& owner) { state_->settle(owner); }

    /// Claims the target and discards an outdated one, for a copy that the caller makes by time.
    void prepare(const std::string& owner, const Copy& copy, bool compare_mode);

    /// Claims the targets and brings them up to date, or with `force` replaces them all.
    void fill(const std::string& owner, std::vector<Copy> copies, CopyOptions options, bool force);

private:
    [[nodiscard]] std::optional<std::string> name_inside(const std::string& path) const;
    /// Claims the targets, and sets how each is to be judged.
    void admit(const std::string& owner, std::vector<Copy>& copies);

    std::string spelling_;
    std::string absolute_;
    std::shared_ptr<BuildState> state_;
};

}  // namespace pyext::commands
