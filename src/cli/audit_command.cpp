#include <unistd.h>

#include "audit/audit.hpp"
#include "audit/report/baseline.hpp"
#include "cli/confined.hpp"
#include "cli/project_source.hpp"
#include "cli/subcommand.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::cli {
namespace {

struct AuditSource {
    std::string path;      ///< Real: a folder or an sdist.
    std::string script{};  ///< Its name in the folder, if the user has chosen one.
};

AuditSource find_audit_source(const std::string& operand) {
    if (os::is_directory(operand)) {
        require_project(operand, operand, ErrorKind::file);
        return {path::real(operand)};
    }
    if (!os::is_file(operand)) {
        throw Error(ErrorKind::file, "there is no such folder, script or sdist");
    }
    // A file that is itself a link must not decide which tree is copied.
    const std::string folder = path::real(path::join(".", path::dirname(operand)));
    const std::string name = path::basename(operand);
    if (name.ends_with(".py") || name == "pyproject.toml" || name == "setup.cfg") {
        return {folder, name.ends_with(".py") ? name : ""};
    }
    if (name.ends_with(".whl")) {
        throw Error(ErrorKind::file, "a wheel has no build script; audit its sdist");
    }
    return {path::real(operand)};
}

void audit_source(const TargetPython& target, const settings::Settings& settings,
                  bool is_metadata_only, audit::TargetReport& report) {
    const AuditSource source = find_audit_source(report.target);
    sandbox::Request request = sandbox_request(target, settings, source.path);
    // A remembered compile would show nothing, and a script could leave notes for its next run.
    request.has_own_cache = false;
    const sandbox::Sandbox box(std::move(request));

    const std::string copy = box.inside(source.path);
    const bool is_sdist = !os::is_directory(source.path);
    const audit::Subject subject{.tree = is_sdist ? copy + ".unpacked" : box.inside(box.project()),
                                 .is_sdist = is_sdist,
                                 .is_metadata_only = is_metadata_only};
    if (is_sdist) {
        os::make_directories(subject.tree);
    } else {
        report.folder = source.path;
    }
    const sandbox::Command command{
        .argv = {os::own_executable(), "audit-step", "--", copy, subject.tree, source.script,
                 box.workspace().outbox(), is_metadata_only ? "metadata" : "wheel"},
        .directory = subject.tree};
    audit::audit_command(box, command, subject, report);
}

template <typename Value>
Value chosen(const Arguments& arguments, const std::string& option, const std::string& usual,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
    const std::string word = arguments.value(option).value_or(usual);
    Strings names;
    for (const auto& [name, value] : choices) {
        if (name == word) {
            return value;
        }
        names.emplace_back(name);
    }
    throw Error(ErrorKind::usage, "--" + option + " must be one of " + text::join(names, ", ") +
                                      ", not " + text::quoted(word));
}

int run_audit(const Arguments& arguments) {
    using audit::Severity;
    if (arguments.has("rules")) {
        print(audit::rules_as_markdown());
        return 0;
    }
    const auto format = chosen<std::string (*)(const audit::Report&)>(
        arguments, "format", "text",
        {{"text", audit::as_text}, {"json", audit::as_json}, {"sarif", audit::as_sarif}});
    audit::Report report{
        .fail_on = chosen<Severity>(
            arguments, "fail-on", "error",
            {{"note", Severity::note}, {"warning", Severity::warning}, {"error", Severity::error}}),
        .is_metadata_only = arguments.has("metadata-only"),
        .has_colours = log::has_colours(STDOUT_FILENO)};
    if (arguments.operands.empty()) {
        throw Error(ErrorKind::usage, "pyext audit needs a folder, a setup.py or an sdist");
    }
    std::optional<audit::Baseline> baseline;
    if (const auto file = arguments.value("baseline")) {
        baseline.emplace(*file);
    }
    settings::Settings settings = arguments.settings;
    if (!settings.enabled("sandbox")) {
        settings.set("sandbox", "1");
    }
    static_cast<void>(sandbox::limits_from_settings(settings));
    const TargetPython target = find_target(settings);

    for (const std::string& operand : arguments.operands) {
        audit::TargetReport& part = report.targets.emplace_back(audit::TargetReport{operand});
        log::set_status("auditing " + text::printable(operand));
        try {
            audit_source(target, settings, report.is_metadata_only, part);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::interrupted) {
                throw;
            }
            part = {.target = operand, .problem = error.what()};
        }
        log::set_status("");
        if (!part.has_started && (format != audit::as_text || ::isatty(STDOUT_FILENO) == 0)) {
            log::write(log::Level::error, "pyext: error: cannot audit " + text::quoted(operand) +
                                              ": " + text::printable(part.problem));
        }
        if (baseline) {
            baseline->remove_known(part);
        }
    }
    print(format(report));
    return report.exit_status();
}

const bool audit_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "audit",
            .operands = "PATH...",
            .summary = "Report what a build does, by running it in the sandbox",
            .options = {{"format", "text|json|sarif", "Write the report in this form"},
                        {"fail-on", "note|warning|error",
                         "Exit with 1 from this severity on (default: error)"},
                        {"baseline", "FILE", "Leave out the findings of this earlier JSON report"},
                        {"metadata-only", "", "Stop before compiling"},
                        {"rules", "", "List the rules"}},
            .run = run_audit};
});

}  // namespace
}  // namespace pyext::cli
