#pragma once

#include <optional>
#include <vector>

#include "os/text.hpp"
#include "repair/table.hpp"

/// Repairs that change the flags of one compile. A source gets just those that its own errors call
/// for, so the other objects stay as they were, and the result does not depend on timing.
namespace pyext::repair {

/// The source that `argv` compiles; nothing for any other command.
[[nodiscard]] std::optional<std::string> compiled_source(const Strings& argv);

/// The Fortran source that `argv` compiles.
[[nodiscard]] std::optional<std::string> fortran_source(const Strings& argv);

[[nodiscard]] bool compiles_cxx(const Strings& argv, const std::string& source);

/// The words of this process's `CFLAGS` and its relatives.
[[nodiscard]] Strings flags_in_variables();

/// The shared library that `argv` links; nothing for any other command.
[[nodiscard]] std::optional<std::string> linked_module(const Strings& argv);

/// Whether `argv` compiles or links what the script has written only to see whether that works.
[[nodiscard]] bool is_like_a_probe(const Strings& argv);

/// `argv` with the flags of those of `applied` that concern it.
[[nodiscard]] Strings with_repairs(Strings argv, const std::vector<Applied>& applied);

/// The next repair to try on `argv`, which has failed with `errors` in spite of those it has had.
/// It never undoes one of `user_flags`.
[[nodiscard]] std::optional<Applied> next_compile_repair(const Strings& argv,
                                                         std::string_view errors,
                                                         const std::vector<Applied>& applied,
                                                         const Strings& user_flags);

/// Whether newer compilers take this warning about C for an error.
[[nodiscard]] bool has_become_an_error(std::string_view warning);

}  // namespace pyext::repair
