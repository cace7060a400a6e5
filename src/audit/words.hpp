#pragma once

#include <string_view>

#include "os/text.hpp"

/// The audit's tables list names in one string, separated by spaces.
namespace pyext::audit {

using text::any_listed;

/// A `*` at either end of a name stands for anything.
[[nodiscard]] constexpr bool is_listed(std::string_view word, std::string_view names) {
    return any_listed(names, [word](std::string_view name) {
        if (name.starts_with('*')) {
            return word.ends_with(name.substr(1));
        }
        return name.ends_with('*') ? word.starts_with(name.substr(0, name.size() - 1))
                                   : word == name;
    });
}

/// Whether one of the names is a whole step of `path`, or several.
[[nodiscard]] constexpr bool has_listed_step(std::string_view path, std::string_view names) {
    return any_listed(names, [path](std::string_view name) {
        for (auto at = path.find(name); at != std::string_view::npos;
             at = path.find(name, at + 1)) {
            const std::size_t end = at + name.size();
            if ((at == 0 || path[at - 1] == '/') && (end == path.size() || path[end] == '/')) {
                return true;
            }
        }
        return false;
    });
}

/// Stands in a text for what reading cannot work out.
inline constexpr std::string_view unknown_text = "…";

}  // namespace pyext::audit
