#include "audit/rules/distributions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/words.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "project/installed.hpp"
#include "standards/names.hpp"

namespace pyext::audit {

std::string name_required_by(const std::string& requirement) {
    const auto end = std::ranges::find_if_not(requirement, standards::is_name_character);
    return standards::canonical_name(std::string(requirement.begin(), end));
}

Strings modules_provided_by(const Strings& requirements, const Strings& search_path) {
    std::set<std::string> wanted;
    std::ranges::transform(requirements, std::inserter(wanted, wanted.end()), name_required_by);
    std::set<std::string> modules;
    for (const auto& installed : project::installed_distributions(search_path)) {
        if (!wanted.contains(installed.name)) {
            continue;
        }
        for (const char* const list : {"top_level.txt", "RECORD"}) {
            const std::string file = path::join(installed.metadata_path, list);
            for (const std::string& line :
                 text::splitlines(os::is_file(file) ? os::read_file(file) : "")) {
                modules.insert(line.substr(0, line.find_first_of("/.,")));
            }
        }
    }
    return {modules.begin(), modules.end()};
}

void send_identity(const std::string& metadata, const Send& send) {
    Strings requirements = {"requires_dist"};
    for (const std::string& line : text::splitlines(text::partition(metadata, "\n\n").before)) {
        const auto [field, value, found] = text::partition(line, ": ");
        if (is_listed(field, "Name Version")) {
            send({.kind = Kind::property, .fields = {text::lower(field), std::string(value)}});
        } else if (text::lower(field) == "requires-dist") {
            requirements.emplace_back(value);
        }
    }
    send({.kind = Kind::property, .fields = requirements});
}

void send_entry_points(const std::string& list, const Send& send) {
    Strings fields = {"entry_points"};
    std::string group;
    for (const std::string& line : text::splitlines(list)) {
        const std::string_view entry = text::strip(line);
        if (entry.starts_with('[')) {
            group = text::strip(entry, "[]");
        } else if (const auto [name, value, found] = text::partition(entry, "="); found) {
            fields.push_back(
                fmt::format("{}: {} = {}", group, text::strip(name), text::strip(value)));
        }
    }
    send({.kind = Kind::property, .fields = fields});
}

}  // namespace pyext::audit
