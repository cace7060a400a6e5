#pragma once

#include <string>
#include <string_view>

/// Path spelling, with the results of Python's `os.path`. Paths reach command lines, debug
/// information and manifests as text, so `a//b/../c` must stay or collapse exactly as it does
/// there.
namespace pyext::path {

[[nodiscard]] inline bool is_absolute(std::string_view path) { return path.starts_with('/'); }

[[nodiscard]] std::string join(std::string_view base, std::string_view next);
template <typename... More>
[[nodiscard]] std::string join(std::string_view base, std::string_view next, std::string_view third,
                               const More&... more) {
    return path::join(path::join(base, next), third, more...);
}

[[nodiscard]] std::string dirname(std::string_view path);
[[nodiscard]] std::string basename(std::string_view path);
/// The suffix with its dot, as `splitext` finds it; empty if there is none.
[[nodiscard]] std::string extension(std::string_view path);
[[nodiscard]] std::string without_extension(std::string_view path);

[[nodiscard]] std::string normalize(std::string_view path);
[[nodiscard]] std::string absolute(std::string_view path);
[[nodiscard]] std::string relative(std::string_view path, std::string_view start = ".");
/// Resolves symbolic links, also those that lead to what does not exist.
[[nodiscard]] std::string real(std::string_view path);
/// Whether `path` is `folder` or lies below it. Both must be normalised alike.
[[nodiscard]] bool is_within(std::string_view path, std::string_view folder);
/// Whether `path` is a plain name below some folder: relative, with no empty, `.` or `..` part.
[[nodiscard]] bool stays_inside(std::string_view path);

[[nodiscard]] std::string current_directory();

}  // namespace pyext::path
