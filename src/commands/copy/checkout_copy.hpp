#pragma once

#include "commands/copy/git_checkout.hpp"
#include "commands/copy/mirror.hpp"
#include "commands/copy/tree_copier.hpp"

/// Makes git give the same answers in a copy as in the original, and change only the copy.
namespace pyext::commands {

/// The folder that git needs for `checkout` and that the build may not see, if there is one.
[[nodiscard]] std::optional<std::string> refused_part(const Checkout& checkout,
                                                      const Mirror& mirror);

/// Completes the copy of a checkout that has no `refused_part`, once the root has been copied.
void copy_checkout(const Checkout& checkout, const Mirror& mirror, TreeCopier& copier,
                   CopyReport& report);

/// Adds to the report the stores that the shared ones borrow from.
void follow_alternates(const Mirror& mirror, CopyReport& report);

/// Has git ignore these too in the copy, with the lowest precedence.
void add_ignore_patterns(const Checkout& checkout, const Mirror& mirror,
                         const std::string& patterns);

}  // namespace pyext::commands
