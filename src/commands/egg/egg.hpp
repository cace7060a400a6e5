#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// What bdist_egg does to its staging folder.
namespace pyext::commands {

/// The names, relative to `staging` and in archive order, that end in one of `suffixes`.
[[nodiscard]] Strings egg_files(const std::string& staging, const Strings& suffixes);

/// A module that loads the compiled module `resource` from beside it, even out of a zip.
[[nodiscard]] std::string egg_stub(std::string_view resource);

/// Removes the `.py` files, and moves their `.pyc` files to where they work without them.
void remove_egg_sources(const std::string& staging);

/// Whether a module that mentions these names and strings may need to be a real file.
[[nodiscard]] bool needs_real_files(const Strings& symbols);

}  // namespace pyext::commands
