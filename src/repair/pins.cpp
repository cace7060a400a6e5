#include "repair/pins.hpp"

#include <algorithm>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnostics.hpp"
#include "repair/requirements.hpp"
#include "standards/names.hpp"

namespace pyext::repair {
namespace {

/// The folders on the way to each file outside the project that has an error.
void add_folders_with_errors(std::set<std::string>& names, const Evidence& failure,
                             const std::string& project) {
    for (const Diagnostic& each : read_diagnostics(failure.text)) {
        if (each.is_error && path::is_absolute(each.file) && !path::is_within(each.file, project)) {
            const Strings folders = text::split(path::dirname(each.file), "/");
            names.insert(folders.begin(), folders.end());
        }
    }
}

bool is_from_a_cython_too_old(const std::string& source, const ipc::Record& attempt) {
    const auto version = cython_version_of(path::join(attempt.project, source));
    return version && newest_python_for_cython(*version) < attempt.python;
}

}  // namespace

void note_failing_tool(const ipc::Record& attempt, std::string_view module) {
    if (provider_of(module).empty() || !(attempt.installed || attempt.has_installer)) {
        return;
    }
    for (const standards::Requirement& each : declared_for_build(attempt, provider_of(module))) {
        if (!capped_provider(each.str()).empty()) {
            Evidence{.kind = Evidence::Kind::pinned_tool, .repairs = {{Id::pin, each.str()}}}
                .add_to(attempt.journal);
        }
    }
}

void note_failing_tools(const ipc::Record& attempt, const std::vector<Evidence>& evidence) {
    using Kind = Evidence::Kind;
    std::set<std::string> modules;
    for (const Evidence& seen : evidence) {
        if (seen.kind == Kind::command) {
            add_folders_with_errors(modules, seen, attempt.project);
        }
        if ((seen.kind == Kind::command && is_from_a_cython_too_old(seen.subject, attempt)) ||
            (seen.kind == Kind::cython && text::contains(seen.text, "Compiler crash"))) {
            modules.insert("Cython");
        }
    }
    for (const std::string& module : modules) {
        note_failing_tool(attempt, module);
    }
}

Strings without_dropped_pins(Strings requirements, const std::vector<Applied>& repairs) {
    for (std::string& line : requirements) {
        const std::string tool = capped_provider(line);
        if (!tool.empty() && std::ranges::any_of(repairs, [&](const Applied& repair) {
                return repair.id == Id::pin && capped_provider(repair.subject) == tool;
            })) {
            auto requirement = standards::Requirement::parse(line);
            requirement.specifier = {};
            line = requirement.str();
        }
    }
    return requirements;
}

}  // namespace pyext::repair
