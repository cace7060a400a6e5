#include "standards/dependencies.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "standards/lexical.hpp"
#include "standards/names.hpp"

namespace pyext::standards {
namespace {

/// `requirement`, limited to the extra and the marker that `key` names.
Requirement under_extra(Requirement requirement, std::string_view key) {
    const auto [name, condition, has_condition] = text::partition(key, ":");
    Strings conditions;
    if (requirement.marker) {
        conditions.push_back(fmt::format("({})", requirement.marker->str()));
    }
    if (!text::strip(condition).empty()) {
        conditions.push_back(fmt::format("({})", text::strip(condition)));
    }
    if (const auto extra = safe_extra(name); !extra.empty()) {
        conditions.push_back(fmt::format("extra == '{}'", extra));
    }
    if (!conditions.empty()) {
        requirement.marker = Marker::parse(text::join(conditions, " and "));
    }
    return requirement;
}

void check_extras_size(const Dependencies& dependencies) {
    RepeatedText keys("extras_require");
    for (const auto& extra : dependencies.extras) {
        keys.add(extra.key, extra.requirements.size());
    }
}

struct RequiresSection {
    std::set<std::string> keys;
    std::string lines;
};

void add_to_section(std::map<std::string, RequiresSection>& sections, const std::string& key,
                    Requirement requirement) {
    auto& section = sections[requirement.marker ? key + ":" + requirement.marker->str() : key];
    requirement.marker.reset();
    if (section.keys.insert(requirement.key()).second) {
        section.lines += requirement.str() + "\n";
    }
}

}  // namespace

std::string render_dependency_fields(const Dependencies& dependencies) {
    check_extras_size(dependencies);
    std::string text;
    for (const auto& requirement : dependencies.required) {
        text += "Requires-Dist: " + requirement.str() + "\n";
    }
    std::map<std::string, std::string_view> spelling_of;
    for (const auto& extra : dependencies.extras) {
        const auto written = text::strip(text::partition(extra.key, ":").before);
        const std::string name = safe_extra(written);
        if (!name.empty() && std::exchange(spelling_of[name], written) != written) {
            text += "Provides-Extra: " + name + "\n";
        }
        for (const auto& requirement : extra.requirements) {
            text += "Requires-Dist: " + under_extra(requirement, extra.key).str() + "\n";
        }
    }
    return text;
}

std::string render_requires_txt(const Dependencies& dependencies) {
    check_extras_size(dependencies);
    std::map<std::string, RequiresSection> sections;
    for (const auto& extra : dependencies.extras) {
        const std::string key = text::join(text::splitlines(extra.key), " ");
        sections.try_emplace(key);
        for (const auto& requirement : extra.requirements) {
            add_to_section(sections, key, requirement);
        }
    }
    std::string text;
    for (const auto& requirement : dependencies.required) {
        if (requirement.marker) {
            add_to_section(sections, "", requirement);
        } else {
            text += requirement.str() + "\n";
        }
    }
    for (const auto& [key, section] : sections) {
        text += fmt::format("\n[{}]\n{}", key, section.lines);
    }
    return text;
}

Strings requires_txt_as_requires_dist(std::string_view text) {
    Strings requirements;
    std::string key;
    RepeatedText keys("requires.txt");
    for (const auto& line : requirement_lines({std::string(text)})) {
        if (line.starts_with('[') && line.ends_with(']')) {
            key = line.substr(1, line.size() - 2);
        } else {
            keys.add(key);
            requirements.push_back(under_extra(Requirement::parse(line), key).str());
        }
    }
    return requirements;
}

}  // namespace pyext::standards
