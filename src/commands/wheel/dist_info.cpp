#include "commands/wheel/dist_info.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/copy_file.hpp"
#include "commands/wheel/staging.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/version.hpp"

namespace pyext::commands {
namespace {

bool is_useless_in_wheel(const archive::ZipMember& member) {
    if (member.name == "dependency_links.txt") {
        return text::strip(os::read_file(member.file)).empty();
    }
    return member.name == "METADATA" ||
           std::ranges::any_of(text::split(member.name, "/"), [](const std::string& part) {
               return text::is_among(part, {"PKG-INFO", "requires.txt", "SOURCES.txt",
                                            "not-zip-safe", ".svn", "CVS"});
           });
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

std::vector<archive::ZipMember> dist_info_members(const std::string& egg_info,
                                                  const Strings& licence_files) {
    std::vector<archive::ZipMember> members = staged_members(egg_info);
    std::erase_if(members, is_useless_in_wheel);
    members.push_back({"METADATA", path::join(egg_info, "PKG-INFO")});
    for (const std::string& file : licence_files) {
        const std::string name = path::normalize(file);
        const bool is_outside = text::contains(name, "../") || path::is_absolute(name);
        members.push_back({path::join("licenses", is_outside ? path::basename(name) : name), file});
    }
    return members;
}

void egg_info_to_dist_info(const std::string& egg_info, const std::string& dist_info,
                           const Strings& licence_files) {
    os::remove_tree(dist_info);
    if (!os::is_directory(egg_info)) {
        report_missing_egg_info(egg_info);
    }
    std::vector<Copy> copies;
    for (const archive::ZipMember& member : dist_info_members(egg_info, licence_files)) {
        copies.push_back({member.file, path::join(dist_info, member.name)});
    }
    copy_files(copies, {});
    os::remove_tree(egg_info);
}

}  // namespace pyext::commands
