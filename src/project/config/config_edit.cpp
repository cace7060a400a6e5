#include "project/config/config_edit.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/text.hpp"
#include "project/config/ini.hpp"

namespace pyext::project {
namespace {

void set_config_value(IniFile& sections, const std::string& name, const IniOption& option) {
    auto section = std::ranges::find(sections, name, &IniSection::name);
    if (section == sections.end()) {
        section = sections.insert(section, {name, 0, {}});
    }
    const auto existing = std::ranges::find(section->options, option.key, &IniOption::key);
    if (existing == section->options.end()) {
        section->options.push_back(option);
    } else {
        *existing = option;
    }
}

void remove_config_value(IniFile& sections, const ConfigEdit& edit) {
    const auto section = std::ranges::find(sections, edit.section, &IniSection::name);
    if (section == sections.end()) {
        return;
    }
    std::erase_if(section->options, [&edit](const IniOption& option) {
        return !edit.key || option.key == *edit.key;
    });
    if (section->options.empty()) {
        sections.erase(section);
    }
}

std::string render_config(const IniFile& sections) {
    std::string defaults;
    std::string others;
    for (const IniSection& section : sections) {
        const bool is_default = section.name == "DEFAULT";
        if (is_default && section.options.empty()) {
            continue;
        }
        std::string& output = is_default ? defaults : others;
        output += "[" + section.name + "]\n";
        for (const IniOption& option : section.options) {
            output += option.key + " = " + text::replace(option.value, "\n", "\n\t") + "\n";
        }
        output += "\n";
    }
    return defaults + others;
}

}  // namespace

void edit_config_file(const std::string& file, const std::vector<ConfigEdit>& edits) {
    const os::FileStatus before = os::status(file);
    const bool exists = before.type != os::FileType::missing;
    IniFile sections = exists ? read_ini(file, {.resolve = false}) : IniFile{};
    for (const ConfigEdit& edit : edits) {
        if (edit.key && edit.value) {
            set_config_value(sections, edit.section, {*edit.key, *edit.value});
        } else {
            remove_config_value(sections, edit);
        }
    }
    os::publish_file(path::real(file), render_config(sections), exists ? before.mode : 0666);
}

}  // namespace pyext::project
