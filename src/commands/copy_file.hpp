#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "os/text.hpp"

/// Copying as distutils does it. Failures are `ErrorKind::file`.
namespace pyext::commands {

enum class CopyWhen : std::uint8_t {
    always,
    newer,    ///< The target is missing or older.
    changed,  ///< The same, after `discard_if_outdated`.
};

struct CopyOptions {
    bool keep_mode = true;
    bool keep_times = true;
    bool make_writable = false;  ///< Give the owner write permission, whatever the source has.
};

/// Sources and their targets.
using CopyPairs = std::vector<std::pair<std::string, std::string>>;

struct Copy {
    std::string source;
    std::string target;
    CopyWhen when = CopyWhen::always;
};

/// Whether a copy of a folder leaves `name` out: it is a deleted file that NFS keeps while it is
/// open, or one that pyext was about to publish.
[[nodiscard]] bool is_debris(std::string_view name);

/// Returns whether it copied. The target is replaced, never written through.
bool copy_file(const Copy& copy, CopyOptions options);

/// Makes the targets' folders and copies on all cores. Copies to one target keep their order.
void copy_files(const std::vector<Copy>& copies, CopyOptions options);

enum class LinkKind : std::uint8_t { hard, symbolic };
/// False if the caller should copy instead: no hard link can be made, or the target is the source.
[[nodiscard]] bool link_file(const std::string& source, const std::string& target, LinkKind kind);

/// Into `target` if that is a folder, and never over a file. Returns the new path.
std::string move_file(const std::string& source, std::string target);

enum class TreeLinks : std::uint8_t { follow, keep };
struct TreePlan {
    CopyPairs copies;  ///< Sources and targets still to copy.
    Strings outputs;   ///< Every file and link of the new tree.
};
/// Makes the folders and kept links of a copy of `source`.
[[nodiscard]] TreePlan plan_tree_copy(const std::string& source, const std::string& target,
                                      TreeLinks links);

}  // namespace pyext::commands
