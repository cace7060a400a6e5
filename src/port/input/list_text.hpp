#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sources/targets.hpp"
#include "standards/requirement.hpp"

/// A requirements file as its author wrote it, for changing a few of its lines.
namespace pyext::port {

/// What a package's line is to say.
struct NewPin {
    std::string version{};
    Strings hashes{};
    std::string comment{};  ///< For a line that is added.
    std::string line{};     ///< In place of all that, for a folder or a repository.
};
using NewPins = std::map<std::string, NewPin>;

/// Lines of the old file, and those that take their place.
struct Passage {
    Strings before;
    Strings after;
};
using Revision = std::vector<Passage>;

class ListText {
public:
    /// An empty one, to which every pin is added.
    ListText() = default;
    /// `file` has been read by `sources`, so it is known to be valid.
    ListText(const std::string& file, const sources::MarkerTest& holds,
             const sources::ListContext& context);

    /// Its own, and those of the lists that it names with `-r` or `-c`.
    [[nodiscard]] Strings files() const;
    [[nodiscard]] Strings constraint_files() const;
    [[nodiscard]] std::set<std::string> extras_of(const std::string& package) const;
    /// Those that follow the path or URL on that line.
    [[nodiscard]] Strings extras_at(const Place& place) const;
    [[nodiscard]] bool has_crlf() const { return has_crlf_; }

    /// Pins that have no line are added at the end. An included list with a change is copied in.
    /// Paths are spelled for a file in `folder`.
    [[nodiscard]] Revision revised(NewPins pins, bool keeps_constraints,
                                   const std::string& folder) const;

private:
    /// One line, with those that continue it.
    struct Entry {
        Strings lines{};
        std::optional<standards::Requirement> requirement{};  ///< If its marker holds.
        std::string option{};                                 ///< "-r", "-c" or "-f".
        std::string place{};                                  ///< The path or URL that it names.
        std::string spelled{};                                ///< The two, as the line has them.
        std::vector<ListText> included{};  ///< One at most, and only where it is first named.
    };
    struct Edit;

    void read(const std::string& file, const sources::MarkerTest& holds,
              const sources::ListContext& context, Strings& seen);
    void find_place(Entry& entry, const std::string& written) const;
    /// An option's lines, for a file in `folder`.
    [[nodiscard]] Strings relocated(const Entry& entry, const std::string& folder) const;
    [[nodiscard]] Strings revise(const Entry& entry, Edit& edit) const;
    /// Its lines, for another file.
    [[nodiscard]] Strings copy_of(Edit& edit) const;

    std::string file_;
    std::vector<Entry> entries_;
    bool has_crlf_ = false;
    bool is_constraints_ = false;
};

[[nodiscard]] std::string new_text(const Revision& revision, bool has_crlf);
/// A unified diff without context; empty if nothing has changed.
[[nodiscard]] std::string as_diff(const Revision& revision, const std::string& old_name,
                                  const std::string& new_name);

}  // namespace pyext::port
