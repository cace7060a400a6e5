#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "os/text.hpp"

namespace pyext::commands {

/// Remembers which files pyext put in one folder, so that it can take back those that have left the
/// project and leave alone what scripts put there. Names are normalised and relative to the folder.
///
/// The file is a heading with the format's version, then records that each end in a null byte:
/// `CHECKSUM OWNER SIZE TIME NAME`. A later record replaces an earlier one of the same name.
class BuildState {
public:
    /// Both paths are absolute. With an empty `file`, nothing is remembered between runs.
    BuildState(std::string folder, std::string file);

    [[nodiscard]] bool is_claimed(const std::string& name) const;

    /// Says that these files are part of this build. It is stored at once, so a claim made before
    /// the files are written survives a kill. Earlier files that stand in their way are removed.
    void claim(const std::string& owner, const Strings& names);

    /// Removes the files of `owner` that this run has not claimed, unless someone has changed them.
    void settle(std::string_view owner);

private:
    struct Record {
        std::string owner;
        std::int64_t size = -1;  ///< Negative from the claim until it is settled.
        std::int64_t modified_ns = 0;
        bool claimed = false;
    };
    using Records = std::map<std::string, Record, std::less<>>;

    void load();
    [[nodiscard]] bool load_record(std::string_view stored);
    void save();
    [[nodiscard]] static std::string encode(const std::string& name, const Record& record);
    void make_room_for(const std::string& name);
    Records::iterator withdraw(Records::iterator entry);

    std::string folder_;
    std::string file_;
    Records records_;
    std::int64_t foreign_since_ns_;  ///< A change from then on is the work of this run's script.
    bool has_earlier_records_ = false;
    bool can_append_ = false;
};

}  // namespace pyext::commands
