#include "commands/dist_info.hpp"

#include <fmt/core.h>

#include "commands/copy_file.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/names.hpp"
#include "standards/version.hpp"

namespace pyext::commands {
namespace {

void copy_what_wheels_use(const std::string& from, const std::string& to) {
    os::make_directories(to);
    for (const os::DirectoryEntry& entry : os::list_directory(from)) {
        if (text::is_among(entry.name,
                           {"PKG-INFO", "requires.txt", "SOURCES.txt", "not-zip-safe"})) {
            continue;
        }
        const Copy copy{path::join(from, entry.name), path::join(to, entry.name)};
        if (entry.type == os::FileType::directory) {
            copy_what_wheels_use(copy.source, copy.target);
        } else {
            copy_file(copy, {});
        }
    }
}

[[noreturn]] void report_missing_egg_info(const std::string& egg_info) {
    const Error error = Error(ErrorKind::value, "the metadata folder is missing").at(egg_info);
    for (const os::DirectoryEntry& entry : os::list_directory(path::dirname(egg_info))) {
        if (entry.name.ends_with(".egg-info")) {
            throw error.with_hint(text::quoted(entry.name) +
                                  " is there: was the name or version changed during the build?");
        }
    }
    throw Error(error);
}

}  // namespace

std::string lenient_version(std::string_view version) {
    if (const auto parsed = standards::Version::try_parse(version)) {
        return parsed->str();
    }
    std::string safe;
    for (const char c : text::replace(version, " ", ".")) {
        if (text::is_alnum(c) || c == '.') {
            safe += c;
        } else if (!safe.ends_with('-')) {
            safe += '-';
        }
    }
    return safe;
}

std::string wheel_stem(std::string_view name, std::string_view version) {
    return standards::safer_name(name) + "-" + text::replace(lenient_version(version), "-", "_");
}

void check_build_number(std::string_view build_number) {
    if (build_number.empty() || !text::is_digit(build_number.front())) {
        throw Error(ErrorKind::value,
                    "build-number must start with a digit, unlike " + text::quoted(build_number));
    }
}

std::string wheel_description(std::string_view generator, std::string_view is_pure,
                              const std::optional<std::string>& build_number,
                              const standards::Tag& tag) {
    std::string description;
    const auto add = [&](std::string_view field, std::string_view value) {
        description += fmt::format("{}: {}\n", field, text::join(text::splitlines(value), " "));
    };
    add("Wheel-Version", "1.0");
    add("Generator", generator);
    add("Root-Is-Purelib", text::lower(is_pure));
    if (build_number) {
        add("Build", *build_number);
    }
    for (const std::string& python : text::split(tag.python, ".")) {
        for (const std::string& abi : text::split(tag.abi, ".")) {
            for (const std::string& platform : text::split(tag.platform, ".")) {
                add("Tag", fmt::format("{}-{}-{}", python, abi, platform));
            }
        }
    }
    return description + "\n";
}

void egg_info_to_dist_info(const std::string& egg_info, const std::string& dist_info,
                           const Strings& licence_files) {
    os::remove_tree(dist_info);
    if (!os::is_directory(egg_info)) {
        report_missing_egg_info(egg_info);
    }
    copy_what_wheels_use(egg_info, dist_info);
    const std::string links = path::join(dist_info, "dependency_links.txt");
    if (text::strip(os::read_file_if_present(links).value_or("")).empty()) {
        os::remove_tree(links);
    }
    std::vector<Copy> copies{{path::join(egg_info, "PKG-INFO"), path::join(dist_info, "METADATA")}};
    for (const std::string& file : licence_files) {
        const std::string name = path::normalize(file);
        const bool is_outside = text::contains(name, "../") || path::is_absolute(name);
        copies.push_back(
            {file, path::join(dist_info, "licenses", is_outside ? path::basename(name) : name)});
    }
    copy_files(copies, {});
    os::remove_tree(egg_info);
}

}  // namespace pyext::commands
