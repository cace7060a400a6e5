#pragma once

#include <string_view>

#include "os/text.hpp"

namespace pyext::toolchain {

/// Splits a setting such as CFLAGS into arguments, by distutils' rules rather than the shell's:
/// a backslash outside quotes protects the next character, both kinds of quote group words, and
/// inside quotes a backslash is kept. Throws a value error for a quote that is never closed.
Strings split_quoted(std::string_view text);

/// All the lists, end to end.
template <typename... Lists>
Strings joined(const Lists&... lists) {
    Strings all;
    all.reserve((lists.size() + ...));
    (extend(all, lists), ...);
    return all;
}

}  // namespace pyext::toolchain
