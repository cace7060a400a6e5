#include "project/pyproject/build_system.hpp"

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "project/config/config_files.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::project {
namespace {

constexpr const char* build_system_file = "pyproject.toml";

Error build_system_fault(const ConfigValue& value, const std::string& problem) {
    return Error(ErrorKind::invalid_config, "build-system." + value.key + " " + problem)
        .at(build_system_file, value.line);
}

Strings build_system_list(const ConfigValue& value) {
    const auto is_text = [](const ConfigValue& item) {
        return item.kind == ConfigValue::Kind::text;
    };
    if (value.kind == ConfigValue::Kind::none) {
        return {};
    }
    if (value.kind != ConfigValue::Kind::list || !std::ranges::all_of(value.items, is_text)) {
        throw build_system_fault(value, "must be a list of strings");
    }
    return value.texts();
}

Strings other_build_requirements(const ConfigValue& value) {
    Strings requirements = build_system_list(value);
    try {
        std::erase_if(requirements, [](const std::string& line) {
            return standards::canonical_name(standards::Requirement::parse(line).name) ==
                   "pyext-build";
        });
    } catch (const Error& error) {
        throw build_system_fault(value, "is not valid: " + error.message());
    }
    return requirements;
}

}  // namespace

BuildSystem read_build_system() {
    BuildSystem system;
    if (!os::exists(build_system_file)) {
        return system;
    }
    const ConfigValue document = parse_toml(read_utf8_text(build_system_file), build_system_file);
    const ConfigValue& table = document["build-system"];
    system.requirements = other_build_requirements(table["requires"]);
    if (const ConfigValue& backend = table["build-backend"];
        backend.kind == ConfigValue::Kind::text) {
        system.backend = backend.text;
    } else if (backend.kind != ConfigValue::Kind::none) {
        throw build_system_fault(backend, "must be a string");
    }
    for (const std::string& folder : build_system_list(table["backend-path"])) {
        const auto name = os::text_as_name(folder);
        if (!name) {
            throw build_system_fault(table["backend-path"],
                                     "cannot be spelled in " + os::name_encoding());
        }
        system.backend_path.push_back(path::real(*name));
        if (!path::is_within(system.backend_path.back(), path::real("."))) {
            throw build_system_fault(table["backend-path"], "leads outside the project");
        }
    }
    return system;
}

std::string declared_name(const std::string& folder) try {
    const std::string metadata = "\n" + os::read_regular_file(path::join(folder, "PKG-INFO"));
    const auto field = [&](std::string_view start) {
        return std::string(
            text::strip(text::partition(text::partition(metadata, start).after, "\n").before));
    };
    if (const std::string name = field("\nName:"); !name.empty()) {
        return name + " " + field("\nVersion:");
    }
    const ConfigValue document =
        parse_toml(os::read_regular_file(path::join(folder, build_system_file)), build_system_file);
    const ConfigValue& table = document["project"];
    return std::string(text::strip(table["name"].text + " " + table["version"].text));
} catch (const Error&) {
    return {};
}

}  // namespace pyext::project
