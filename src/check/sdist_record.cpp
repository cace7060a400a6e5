#include "check/sdist_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/names.hpp"
#include "standards/version.hpp"

namespace pyext::check {
namespace {

using Differences = std::vector<Difference>;

std::string recorded_text(const std::string& folder, const char* name) {
    return text::tidy_text(os::read_regular_file(path::join(folder, name)));
}

/// It lies beside the packages, which may be a folder or two down.
std::string egg_info_below(const std::string& folder, const std::string& project, int depth) {
    Strings folders;
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (entry.type != os::FileType::directory || entry.is_symlink) {
            continue;
        }
        folders.push_back(path::join(folder, entry.name));
        if (entry.name.ends_with(".egg-info") &&
            standards::safer_name(path::without_extension(entry.name)) == project) {
            return folders.back();
        }
    }
    std::ranges::sort(folders);
    for (const std::string& below : depth > 0 ? folders : Strings()) {
        if (std::string found = egg_info_below(below, project, depth - 1); !found.empty()) {
            return found;
        }
    }
    return {};
}

std::string dist_info_text(const Members& wheel, const std::string& name) {
    for (const archive::ZipMember& member : wheel) {
        const auto [top, rest, is_in_folder] = text::partition(member.name, "/");
        if (top.ends_with(".dist-info") && rest == name) {
            return member.file.empty() ? member.bytes : os::read_file(member.file);
        }
    }
    return {};
}

std::set<std::string> required_projects(const Strings& requirements) {
    std::set<std::string> names;
    for (const std::string& line : requirements) {
        names.insert(standards::canonical_name(std::string(
            line.begin(), std::ranges::find_if_not(line, standards::is_name_character))));
    }
    return names;
}

void compare_identity(const SdistRecord& record, const SdistRecord& built, Differences& found) {
    const std::string name = record.field("name");
    if (!name.empty() &&
        standards::safer_name(name) != standards::safer_name(built.field("name"))) {
        found.push_back({fmt::format("is named {}, not {}", text::quoted(built.field("name")),
                                     text::quoted(name))});
    }
    const auto wanted = standards::Version::try_parse(record.field("version"));
    const auto made = standards::Version::try_parse(built.field("version"));
    if (wanted && (!made || made->public_part() != wanted->public_part())) {
        found.push_back({fmt::format("has the version {}, not {}",
                                     text::quoted(built.field("version")), wanted->str()),
                         made && made->base() == wanted->base()});
    }
}

void compare_requirements(const Strings& recorded, const Strings& built, Differences& found) {
    const std::set<std::string> wanted = required_projects(recorded);
    const std::set<std::string> made = required_projects(built);
    for (const std::string& name : wanted) {
        if (!made.contains(name)) {
            found.push_back({"does not require " + text::printable(name), true});
        }
    }
    for (const std::string& name : made) {
        if (!wanted.contains(name)) {
            found.push_back({"also requires " + text::printable(name), true});
        }
    }
}

void compare_entry_points(const SdistRecord& record, const Members& wheel, Differences& found) {
    const auto made = standards::parse_entry_points(dist_info_text(wheel, "entry_points.txt"),
                                                    standards::Malformed::skip);
    for (const standards::EntryPoint& wanted : record.entry_points) {
        if (std::ranges::none_of(made, [&](const standards::EntryPoint& each) {
                return each.group == wanted.group && each.name == wanted.name;
            })) {
            found.push_back(
                {"lacks the entry point " + text::printable(wanted.name), !made.empty()});
        }
    }
}

/// top_level.txt also names extensions, which may be optional, so only Python sources count.
void compare_packages(const SdistRecord& record, const Members& wheel, Differences& found) {
    std::set<std::string, std::less<>> made;
    for (const archive::ZipMember& member : wheel) {
        const std::string name = installed_name(member.name);
        made.insert(name.substr(0, name.find_first_of("/.")));
    }
    const Strings wanted = record.top_level.value_or(Strings());
    const bool has_any =
        std::ranges::any_of(wanted, [&](const std::string& name) { return made.contains(name); });
    for (const std::string& name : wanted) {
        const auto is_its_source = [&](const std::string& file) {
            return ("/" + file).ends_with("/" + name + ".py") ||
                   ("/" + file).ends_with("/" + name + "/__init__.py");
        };
        if (!made.contains(name) &&
            (!has_any || std::ranges::any_of(record.sources, is_its_source))) {
            found.push_back({"lacks the module or package " + text::printable(name), has_any});
        }
    }
}

Strings values_of(const standards::MetadataFields& fields, std::string_view attribute) {
    const auto found = fields.find(attribute);
    return found == fields.end() ? Strings() : found->second;
}

}  // namespace

std::optional<SdistRecord> SdistRecord::read(const std::string& folder) {
    const std::string metadata = recorded_text(folder, "PKG-INFO");
    if (metadata.empty()) {
        return std::nullopt;
    }
    SdistRecord record{.fields = standards::parse_core_metadata(metadata)};
    if (record.fields.contains("install_requires")) {
        record.requirements = values_of(record.fields, "install_requires");
    }
    const std::string egg_info =
        egg_info_below(folder, standards::safer_name(record.field("name")), 2);
    if (egg_info.empty()) {
        return record;
    }
    record.sources = text::splitlines(recorded_text(egg_info, "SOURCES.txt"));
    const std::string required = recorded_text(egg_info, "requires.txt");
    if (!record.requirements && !(required.empty() && record.sources.empty())) {
        record.requirements = standards::requires_txt_as_requires_dist(required);
    }
    record.entry_points = standards::parse_entry_points(recorded_text(egg_info, "entry_points.txt"),
                                                        standards::Malformed::skip);
    if (os::is_file(path::join(egg_info, "top_level.txt"))) {
        record.top_level = text::split(recorded_text(egg_info, "top_level.txt"));
    }
    return record;
}

std::string SdistRecord::field(std::string_view attribute) const {
    const Strings values = values_of(fields, attribute);
    return values.empty() ? "" : std::string(text::strip(values.front()));
}

std::vector<Difference> differences(const SdistRecord& record, const Members& wheel) {
    const SdistRecord built{.fields =
                                standards::parse_core_metadata(dist_info_text(wheel, "METADATA"))};
    Differences found;
    compare_identity(record, built, found);
    if (record.requirements) {
        compare_requirements(*record.requirements, values_of(built.fields, "install_requires"),
                             found);
    }
    compare_entry_points(record, wheel, found);
    compare_packages(record, wheel, found);
    return found;
}

bool allows_release(const Members& wheel, std::string_view project, std::string_view version) {
    const auto fields = standards::parse_core_metadata(dist_info_text(wheel, "METADATA"));
    return std::ranges::all_of(values_of(fields, "install_requires"), [&](const std::string& line) {
        return !required_projects({line}).contains(std::string(project)) ||
               standards::Requirement::parse(line).specifier.contains(version);
    });
}

}  // namespace pyext::check
