#pragma once

#include <string>
#include <string_view>

#include "commands/build/state_file.hpp"
#include "os/text.hpp"

namespace pyext::commands {

/// Remembers which files pyext put in one folder, so that it can take back those that have left the
/// project and leave alone what scripts put there. Names are normalised and relative to the folder.
///
/// If the stored state is damaged, nobody can tell whose the files without a record are. They are
/// removed, so that the build is as good as a clean one.
class BuildState {
public:
    /// Both paths are absolute, and `base` holds `folder`; see state_place.hpp. With an empty
    /// `base`, nothing is remembered between runs.
    BuildState(std::string folder, std::string base);

    [[nodiscard]] bool is_claimed(const std::string& name) const;

    /// Says that these files are part of this build. It is stored at once, so a claim made before
    /// the files are written survives a kill. Earlier files that stand in their way are removed.
    void claim(const std::string& owner, const Strings& names);

    /// Removes the files of `owner` that this run has not claimed, unless someone has changed them.
    void settle(std::string_view owner);

private:
    /// It changes if the script makes the base anew. Empty while there is none.
    [[nodiscard]] std::string file() const;
    void load();
    void recover();
    void save();
    void make_room_for(const std::string& name);
    BuiltFiles::iterator withdraw(BuiltFiles::iterator entry);

    std::string folder_;
    std::string base_;
    BuiltFiles records_;
    bool has_earlier_records_ = false;
    bool can_append_ = false;
};

}  // namespace pyext::commands
