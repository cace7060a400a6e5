#include "project/config/repairs.hpp"

#include <fmt/format.h>

#include "os/error.hpp"
#include "project/config/config_error.hpp"
#include "standards/lexical.hpp"
#include "standards/repair.hpp"
#include "standards/requirement.hpp"

namespace pyext::project {
namespace {

constexpr std::string_view not_valid = " is not valid under PEP 440, and is read as ";

struct Repair {
    std::string (*apply)(std::string_view);
    ConfigFault fault;
};

constexpr Repair of_version{standards::repair_version, ConfigFault::version};
constexpr Repair of_specifiers{standards::repair_specifiers, ConfigFault::specifier};
constexpr Repair of_requirement{standards::repair_requirement, ConfigFault::requirement};

std::string accept_repaired(std::string_view setting, std::string_view written, Repair repair,
                            ConfigContext& context, std::string_view file = {}, int line = 0) {
    try {
        std::string repaired = repair.apply(written);
        if (repaired != written) {
            context.deprecate(fmt::format("{}: {}{}{}", standards::shortened(setting),
                                          text::quoted(written), not_valid, text::quoted(repaired)),
                              file, line);
        }
        return repaired;
    } catch (const Error& error) {
        throw ConfigError(repair.fault,
                          {ErrorKind::value,
                           fmt::format("{}: {}", standards::shortened(setting), error.message())});
    }
}

void repair_texts(const std::string& setting, ConfigValue& value, Repair repair,
                  std::string_view file, ConfigContext& context) {
    if (value.kind == ConfigValue::Kind::text) {
        value.text = accept_repaired(setting, value.text, repair, context, file, value.line);
    }
    for (ConfigValue& item : value.items) {
        repair_texts(setting, item, repair, file, context);
    }
}

}  // namespace

std::string accept_version(std::string_view setting, std::string_view version,
                           ConfigContext& context) {
    // Scripts pass on what they have read from a file, byte-order mark and all.
    return accept_repaired(setting, text::tidy_text(version), of_version, context);
}

std::string accept_specifiers(std::string_view setting, std::string_view specifiers,
                              ConfigContext& context) {
    return accept_repaired(setting, specifiers, of_specifiers, context);
}

Strings accept_requirements(std::string_view setting, const Strings& texts,
                            ConfigContext& context) {
    Strings lines = standards::requirement_lines(texts);
    for (std::string& line : lines) {
        line = accept_repaired(setting, line, of_requirement, context);
        line = standards::Requirement::parse(line).str();
    }
    return lines;
}

ConfigValue repair_project(ConfigValue project, std::string_view file, ConfigContext& context) {
    // A version from a file or a module is left to egg_info, which accepts more spellings.
    const bool has_static_version = !text::is_among("version", project["dynamic"].texts());
    for (ConfigValue& field : project.items) {
        const auto repair_all = [&](Repair repair) {
            repair_texts("project." + field.key, field, repair, file, context);
        };
        if (field.key == "version" && has_static_version) {
            repair_all(of_version);
        } else if (field.key == "requires-python") {
            repair_all(of_specifiers);
        } else if (field.key == "dependencies" || field.key == "optional-dependencies") {
            repair_all(of_requirement);
        }
    }
    return project;
}

std::optional<RepairNotice> read_repair_notice(std::string_view warning) {
    const auto [subject, repaired, is_repair] = text::partition(warning, not_valid);
    const auto [setting, written, has_value] = text::partition(subject, ": ");
    if (!is_repair) {
        return std::nullopt;
    }
    return RepairNotice{std::string(setting), std::string(written)};
}

}  // namespace pyext::project
