#include "os/url.hpp"

#include <fmt/core.h>

#include <charconv>

#include "os/text.hpp"

namespace pyext {

Url::Url(std::string_view spelled) {
    const auto take_until = [&](std::string_view ends) {
        const std::string_view part = spelled.substr(0, spelled.find_first_of(ends));
        spelled.remove_prefix(part.size());
        return part;
    };
    if (const auto [name, rest, found] = text::partition(spelled, "://");
        found && !name.empty() && !text::contains(name, "/")) {
        scheme = text::lower(name);
        spelled = rest;
        authority = take_until("/?#");
    }
    path = take_until("?#");
    query = take_until("#");
    fragment = spelled;
}

Url Url::of_file(std::string_view file) { return Url("file://" + encode(file)); }

std::string Url::str() const {
    return (scheme.empty() ? "" : scheme + "://") + authority + path + query + fragment;
}

std::string Url::redacted() const {
    if (scheme.empty()) {
        return str();
    }
    // A password with an unescaped `/`, `?` or `#` reaches beyond the authority.
    const std::string rest = authority + path + query + fragment;
    const Url safe(scheme + "://" + rest.substr(rest.rfind('@') + 1));
    return scheme + "://" + safe.authority + safe.path;
}

std::optional<std::string> Url::local_path() const {
    if (scheme == "file") {
        return decode(authority == "localhost" ? path : authority + path);
    }
    if (path.starts_with("file:")) {
        return decode(text::partition(path, ":").after);
    }
    return std::nullopt;
}

std::string Url::parameter(std::string_view name) const {
    for (const std::string_view part : {std::string_view(query), std::string_view(fragment)}) {
        for (const std::string& pair : text::split(text::strip(part, "?#"), "&")) {
            if (const auto [key, value, found] = text::partition(pair, "="); key == name) {
                return decode(value);
            }
        }
    }
    return {};
}

std::string Url::encode(std::string_view plain) {
    std::string escaped;
    for (const char c : plain) {
        const bool is_kept = text::is_alnum(c) || text::contains("/-._~", {&c, 1});
        escaped +=
            is_kept ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return escaped;
}

std::string Url::decode(std::string_view escaped) {
    std::string plain;
    while (!escaped.empty()) {
        unsigned char byte = 0;
        const char* const start = escaped.data();
        const bool is_escape = escaped.size() >= 3 && *start == '%' &&
                               std::from_chars(start + 1, start + 3, byte, 16).ptr == start + 3 &&
                               byte != 0;
        plain += is_escape ? static_cast<char>(byte) : *start;
        escaped.remove_prefix(is_escape ? 3 : 1);
    }
    return plain;
}

}  // namespace pyext
