#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/copy/git_index.hpp"
#include "os/text.hpp"

/// What the files of a Git checkout say. A project may have written any of them, so none is read
/// through a link, and git is never run. All paths are real.
namespace pyext::commands {

struct Checkout {
    std::string top;     ///< Holds `.git`.
    std::string own;     ///< The folder with this checkout's HEAD and index.
    std::string common;  ///< The one with the refs and objects. It differs in a linked worktree.

    /// Nothing unless `.git` in `folder` is, or leads to, a repository.
    static std::optional<Checkout> at(const std::string& folder);
    /// The one that git finds from `folder`.
    static std::optional<Checkout> around(const std::string& folder);

    /// Whether the repository names `top` in turn, as that of a worktree or submodule does.
    [[nodiscard]] bool is_named_by_repository() const;

    /// The index, and the shared parts of a split one, by path.
    [[nodiscard]] std::vector<std::pair<std::string, GitIndex>> indexes() const;
    /// The tracked files and submodules at or below `folder`, sorted.
    [[nodiscard]] Strings tracked_below(const std::string& folder) const;
};

/// Empty unless `file` is a regular file of a sensible size, with no link on the way.
[[nodiscard]] std::string read_git_file(const std::string& file);

/// The last value of a key in the text of a configuration file. Includes are not followed.
[[nodiscard]] std::string git_setting(std::string_view config, std::string_view section,
                                      std::string_view key);

/// In double quotes, as configuration files and lists of alternates take it.
[[nodiscard]] std::string git_quoted(std::string_view text);

/// The other stores that the store `objects` borrows from.
[[nodiscard]] Strings alternates_of(const std::string& objects);

/// The patterns that this user has git ignore everywhere.
[[nodiscard]] std::string user_ignore_patterns();

}  // namespace pyext::commands
