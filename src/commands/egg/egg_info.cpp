#include "commands/egg/egg_info.hpp"

#include <fmt/core.h>

#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/names.hpp"

namespace pyext::commands {

void check_egg_name(std::string_view name) {
    if (name.empty() || !text::is_alnum(name.front()) ||
        (!text::is_alnum(name.back()) && name.back() != '_')) {
        throw Error(ErrorKind::option, fmt::format("name: {} must start and end with a letter or "
                                                   "a digit",
                                                   text::quoted(name)));
    }
}

std::string normal_version_tags(std::string_view tags) {
    try {
        return standards::safe_version(fmt::format("0{}", tags)).substr(1);
    } catch (const Error&) {
        return standards::safe_name(text::replace(tags, " ", "."));
    }
}

std::string with_version_tags(std::string_view version, std::string_view tags) {
    const bool has_them = version.ends_with(tags) || version.ends_with(normal_version_tags(tags));
    return fmt::format("{}{}", version, has_them ? "" : tags);
}

std::string egg_basename(std::string_view name, std::string_view version, std::string_view python,
                         std::string_view platform) {
    return fmt::format("{}-{}-py{}{}{}", standards::filename_component(name),
                       standards::filename_component(version), python, platform.empty() ? "" : "-",
                       platform);
}

std::string top_level_text(const Strings& modules) {
    std::set<std::string_view> names;
    for (const std::string& module : modules) {
        names.insert(text::partition(module, ".").before);
    }
    return text::join({names.begin(), names.end()}, "\n") + "\n";
}

void write_safety_flag(const std::string& folder, std::optional<bool> is_safe) {
    for (const bool meaning : {true, false}) {
        const std::string marker = path::join(folder, meaning ? "zip-safe" : "not-zip-safe");
        const bool exists = os::exists(marker);
        // One that is there ships as it is, such as with the line break of Windows.
        if (is_safe == meaning && !exists) {
            os::write_file(marker, "\n");
        } else if (is_safe != meaning && exists) {
            os::remove_tree(marker);
        }
    }
}

void require_namespace_declaration(const std::string& init_file) {
    if (!text::contains(os::read_file(init_file), "declare_namespace")) {
        throw Error(ErrorKind::general,
                    "a package in 'namespace_packages' must call declare_namespace() here")
            .at(init_file);
    }
}

}  // namespace pyext::commands
