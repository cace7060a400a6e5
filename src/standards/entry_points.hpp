#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

/// Entry points, and the entry_points.txt format.
namespace pyext::standards {

/// The target of an entry point: "module:attribute [extras]".
struct ObjectReference {
    std::string module;
    std::string attribute;
    Strings extras;

    static std::optional<ObjectReference> try_parse(std::string_view text);
};

struct EntryPoint {
    std::string group;
    std::string name;
    std::string value;

    auto operator<=>(const EntryPoint&) const = default;
};

enum class Malformed : bool { skip, reject };

/// Reads "name = value" lines under "[group]" headers. Lines before any header belong to `group`,
/// or are ignored if there is none. `Malformed::skip` suits the files of installed projects, which
/// the user cannot correct.
std::vector<EntryPoint> parse_entry_points(std::string_view text, Malformed malformed,
                                           std::optional<std::string_view> group = std::nullopt);

/// The sorted text of entry_points.txt. Throws `Error` if a group has a name twice.
std::string render_entry_points(std::vector<EntryPoint> entry_points);

}  // namespace pyext::standards
