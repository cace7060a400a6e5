#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/text.hpp"

namespace pyext::commands {

/// `a/b/c` and `suffix`, for the module `a.b.c`.
[[nodiscard]] std::string module_file(std::string_view module, std::string_view suffix);

/// The part of `module` that its init function is named after: for `a.__init__` that is `a`.
[[nodiscard]] std::string init_function_stem(std::string_view module);

/// Whether the extension at `output` is to be kept without issuing any command. Rebuilds follow
/// content, so that is so only where setuptools' timestamp rule is all there is to go by: `output`
/// is no older than `inputs`, and was written after `build_start_ns`. Scripts put prebuilt modules
/// in place, or strip built ones, and count on a later build_ext leaving them alone.
[[nodiscard]] bool is_already_built(const std::string& output, const Strings& inputs,
                                    std::int64_t build_start_ns);

/// The entries of an extension's `depends` that belong in an sdist: relative paths to files that
/// exist and, with links followed, are inside `project_root`.
[[nodiscard]] Strings depends_to_ship(const Strings& depends, const std::string& project_root);

}  // namespace pyext::commands
