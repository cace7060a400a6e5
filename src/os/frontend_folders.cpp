#include "os/frontend_folders.hpp"

#include "os/text.hpp"

namespace pyext::os {
namespace {

/// Of pip, build and pdm. Python's `tempfile` adds eight characters.
constexpr std::string_view temporary_prefixes =
    "pip-build-env- pip-install- pip-req-build- pip-wheel- pip-download- build-env- "
    "build-via-sdist- pdm-build-";
constexpr std::size_t random_length = 8;

/// In its cache, as `builds-v0`.
bool is_uv_bucket(std::string_view name) {
    const auto [kind, version, found] = text::partition(name, "-v");
    return (kind == "builds" || kind == "sdists") && text::to_integer(version);
}

bool is_made_by_frontend(std::string_view parent, std::string_view name, std::string_view child) {
    const bool is_poetrys =
        name.starts_with("tmp") && name.size() == 3 + random_length && child == ".venv";
    return is_poetrys || is_uv_bucket(parent) ||
           text::any_listed(temporary_prefixes, [&](std::string_view prefix) {
               return name.starts_with(prefix) && name.size() >= prefix.size() + random_length;
           });
}

}  // namespace

std::optional<std::string> frontend_folder_of(std::string_view path) {
    const Strings names = text::split(path, "/");
    std::string folder = names.front();
    for (std::size_t at = 1; at < names.size(); ++at) {
        folder += "/" + names[at];
        if (is_made_by_frontend(names[at - 1], names[at],
                                at + 1 < names.size() ? names[at + 1] : "")) {
            return folder;
        }
    }
    return std::nullopt;
}

}  // namespace pyext::os
