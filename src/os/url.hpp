#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pyext {

/// `SCHEME://AUTHORITY/PATH?QUERY#FRAGMENT`, with its escapes left in. Any text can be split: one
/// that does not start with `SCHEME://` has neither a scheme nor an authority.
struct Url {
    std::string scheme;     ///< In lower case.
    std::string authority;  ///< The host, with any user, password and port.
    std::string path;
    std::string query;     ///< With its `?`.
    std::string fragment;  ///< With its `#`.

    explicit Url(std::string_view spelled);
    /// The `file:` URL of an absolute path.
    [[nodiscard]] static Url of_file(std::string_view file);

    [[nodiscard]] std::string str() const;
    /// Without a user, a password, a query or a fragment, for messages. A text that has no scheme
    /// stays whole.
    [[nodiscard]] std::string redacted() const;
    /// The file that a `file:` URL names, also if that is written without the two slashes.
    [[nodiscard]] std::optional<std::string> local_path() const;
    /// The decoded value of `NAME=VALUE` in the query or the fragment; empty if there is none.
    [[nodiscard]] std::string parameter(std::string_view name) const;

    /// Escapes all but slashes and RFC 3986's unreserved characters.
    [[nodiscard]] static std::string encode(std::string_view plain);
    /// Leaves a malformed escape as it is, and `%00`, which would cut a path short.
    [[nodiscard]] static std::string decode(std::string_view escaped);
};

}  // namespace pyext
