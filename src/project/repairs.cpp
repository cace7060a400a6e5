#include "project/repairs.hpp"

#include <fmt/format.h>

#include "os/error.hpp"
#include "standards/repair.hpp"
#include "standards/requirement.hpp"

namespace pyext::project {
namespace {

std::string accept_repaired(std::string_view setting, std::string_view written,
                            std::string (*repair)(std::string_view), ConfigContext& context) {
    try {
        std::string repaired = repair(written);
        if (repaired != written) {
            context.deprecate(fmt::format("{}: {} is not valid under PEP 440, and is read as {}",
                                          setting, text::quoted(written), text::quoted(repaired)));
        }
        return repaired;
    } catch (const Error& error) {
        throw Error(ErrorKind::setup, fmt::format("{}: {}", setting, error.message()));
    }
}

}  // namespace

std::string accept_version(std::string_view setting, std::string_view version,
                           ConfigContext& context) {
    return accept_repaired(setting, version, standards::repair_version, context);
}

std::string accept_specifiers(std::string_view setting, std::string_view specifiers,
                              ConfigContext& context) {
    return accept_repaired(setting, specifiers, standards::repair_specifiers, context);
}

Strings accept_requirements(std::string_view setting, const Strings& texts,
                            ConfigContext& context) {
    Strings lines = standards::requirement_lines(texts);
    for (std::string& line : lines) {
        line = accept_repaired(setting, line, standards::repair_requirement, context);
        line = standards::Requirement::parse(line).str();
    }
    return lines;
}

}  // namespace pyext::project
