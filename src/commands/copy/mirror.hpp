#pragma once

#include <functional>
#include <string>

#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::commands {

/// Says something about a real path.
using PathTest = std::function<bool(const std::string& path)>;

/// What to copy, and where. The whole path of each file is repeated below `top`, so that relative
/// links and Git's pointers keep their meaning.
struct Mirror {
    std::string root;  ///< The real path of a folder or a file.
    std::string top;   ///< Real too.
    /// Whether the build may see something outside `root` that only the project points to.
    PathTest may_read = [](const std::string&) { return true; };

    [[nodiscard]] std::string of(const std::string& real) const {
        return real == "/" ? top : top + real;
    }
    [[nodiscard]] bool is_inside(const std::string& real) const {
        return path::is_within(real, root);
    }
};

/// What a copy has or needs besides the mirror of its root.
struct CopyReport {
    Strings shared;        ///< Real folders of Git's objects, which the copy reads.
    Strings repositories;  ///< Real folders outside the root that have a mirror too.
    Strings links;         ///< Links beside the copy, by which its own links reach the real files.
    Strings build_bases;   ///< The real folders called `build`.
    Strings unreachable;   ///< Real folders that git needs, and that `may_read` refused.
    std::string unreachable_checkout;  ///< The same for the checkout that the root is a part of.
};

}  // namespace pyext::commands
