#include "exec/command/prefix_map.hpp"

#include <algorithm>
#include <ranges>

#include "os/frontend_folders.hpp"
#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// No path or argument can hold a null byte, so a token is never taken for one.
std::string root_token(std::size_t number) { return '\0' + std::to_string(number) + '\0'; }

bool ends_folder_name(std::string_view rest) {
    return rest.empty() || text::contains("/:=", rest.substr(0, 1)) || text::is_space(rest.front());
}

}  // namespace

PrefixMap::PrefixMap(const Context& context) {
    if (!context.options.portable_paths) {
        return;
    }
    const auto add = [this](const std::string& folder, std::string_view replacement) {
        // Compilers disagree on which `=` of a prefix map is the separator.
        if (folder.size() > 1 && !text::contains(folder, "=") &&
            !text::is_among(folder, folders())) {
            roots_.push_back({folder, replacement, root_token(roots_.size())});
        }
    };
    add(context.build_folder, ".");
    for (const std::string& folder : context.environment_folders) {
        add(folder, "/environment");
    }
    if (context.directory == context.build_folder) {
        add(context.logical_directory(), ".");
    }
    add(context.copy_folder, "");
    // The order is part of the cache key, so it must not depend on the folders' names.
    const Strings all_folders = folders();
    std::ranges::stable_sort(roots_, {}, [&](const Root& root) {
        return std::ranges::count_if(
            all_folders, [&](const std::string& outer) { return root.folder.starts_with(outer); });
    });
}

Strings PrefixMap::folders() const {
    Strings folders;
    for (const Root& root : roots_) {
        folders.push_back(root.folder);
    }
    return folders;
}

std::string PrefixMap::hide(std::string text) const {
    for (const Root& root : std::views::reverse(roots_)) {
        for (std::size_t at = text.find(root.folder); at != std::string::npos;
             at = text.find(root.folder, at + 1)) {
            if (ends_folder_name(std::string_view(text).substr(at + root.folder.size()))) {
                text.replace(at, root.folder.size(), root.token);
            }
        }
    }
    return text;
}

std::string PrefixMap::reveal(std::string text) const {
    for (const Root& root : roots_) {
        if (text::contains(text, root.token)) {
            text = text::replace(text, root.token, root.folder);
        }
    }
    return text;
}

bool PrefixMap::is_mentioned_in(std::string_view text) const {
    return std::ranges::any_of(roots_,
                               [&](const Root& root) { return text::contains(text, root.folder); });
}

std::string without_tokens(std::string_view text) {
    Strings pieces = text::split(text, std::string(1, '\0'));
    for (std::size_t at = 1; at < pieces.size(); at += 2) {
        pieces[at] = "<an earlier build's folder>";
    }
    return text::join(pieces, "");
}

Strings environment_folders(const std::string& prefix, const std::string& base_prefix,
                            const Strings& import_path) {
    Strings folders;
    if (prefix != base_prefix) {
        folders.push_back(prefix);
    }
    for (const std::string& entry : import_path) {
        const auto folder = os::frontend_folder_of(entry);
        const bool is_in_venv = prefix != base_prefix && path::is_within(entry, prefix);
        if (folder && entry.ends_with("-packages") && !is_in_venv &&
            !text::is_among(*folder, folders)) {
            folders.push_back(*folder);
        }
    }
    return folders;
}

}  // namespace pyext::exec
