#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include "audit/report/baseline.hpp"
#include "audit/report/comparison.hpp"
#include "audit/report/selection.hpp"
#include "audit/targets/workers.hpp"
#include "cli/subcommand.hpp"
#include "driver/environments.hpp"
#include "os/log.hpp"
#include "os/url.hpp"
#include "sources/markers.hpp"
#include "store/digest.hpp"

namespace pyext::cli {
namespace {

/// With more, the text has only what needs a reviewer.
constexpr std::size_t most_targets_in_full = 3;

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

struct Operands {
    sources::Targets all;
    std::size_t earlier = 0;  ///< How many of the first are only there to be compared with.
};

std::string time_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> spelled{};
    return {spelled.data(),
            std::strftime(spelled.data(), spelled.size(), "%F %R UTC", ::gmtime_r(&now, &parts))};
}

Strings inputs_of(const Arguments& arguments) {
    Strings inputs = arguments.operands;
    extend(inputs, arguments.values("requirement"));
    for (std::string& input : inputs) {
        input = Url(input).redacted();
    }
    return arguments.has("compare") ? Strings{inputs.back() + ", compared with " + inputs.front()}
                                    : inputs;
}

/// The same name under other options may be another file.
Strings options_of(const sources::Target& target) {
    Strings fields = os::environment_entries(target.index_variables);
    for (const auto& [name, value] : target.release_options) {
        extend(fields, {name, value});
    }
    return target.kind == sources::Target::Kind::requirement ? fields : Strings();
}

Operands read_targets(const Arguments& arguments, const interpreters::TargetPython& python,
                      const settings::Settings& settings) {
    const Strings lists = arguments.values("requirement");
    if (arguments.has("compare") && (arguments.operands.size() != 2 || !lists.empty())) {
        throw Error(ErrorKind::usage, "--compare takes two targets or two lists, the old one first")
            .with_hint("for example: pyext audit --compare six==1.16.0 six==1.17.0");
    }
    if (arguments.operands.empty() && lists.empty()) {
        throw Error(ErrorKind::usage,
                    "pyext audit needs a folder, a setup.py, an sdist, NAME==VERSION or -r FILE");
    }
    const sources::MarkerTest holds = sources::marker_test_for(python);
    const sources::ListContext context =
        sources::list_context_for([&] { return driver::installer_for(python, settings); });
    Operands targets;
    for (const std::string& operand : arguments.operands) {
        targets.earlier = arguments.has("compare") ? targets.all.size() : 0;
        std::ranges::move(sources::targets_of_operand(operand, holds, context),
                          std::back_inserter(targets.all));
    }
    // Lists overlap, as when one includes another.
    const auto key_of = [](const sources::Target& target) {
        return std::tuple(target.label, target.source, target.subdirectory, target.hashes,
                          store::digest_of_fields(options_of(target)));
    };
    std::set<decltype(key_of({}))> seen;
    std::ranges::transform(targets.all, std::inserter(seen, seen.end()), key_of);
    for (const std::string& file : lists) {
        for (sources::Target& target : sources::targets_in_list(file, holds, context)) {
            if (seen.insert(key_of(target)).second) {
                targets.all.push_back(std::move(target));
            }
        }
    }
    if (targets.all.empty()) {
        log::warning("there is no package in the list");
    }
    return targets;
}

int run_audit(const Arguments& arguments) {
    using audit::Severity;
    if (arguments.has("rules")) {
        print(audit::rules_as_markdown());
        return 0;
    }
    const auto format = chosen<std::string (*)(const audit::Report&)>(arguments, "format", "text",
                                                                      {{"text", audit::as_text},
                                                                       {"json", audit::as_json},
                                                                       {"sarif", audit::as_sarif},
                                                                       {"html", audit::as_html}});
    audit::Report report{
        .fail_on = chosen<Severity>(
            arguments, "fail-on", "error",
            {{"note", Severity::note}, {"warning", Severity::warning}, {"error", Severity::error}}),
        .is_metadata_only = arguments.has("metadata-only"),
        .has_colours = log::has_colours(STDOUT_FILENO)};
    const audit::Selection selection(arguments.values("only"), arguments.values("ignore"));
    std::vector<audit::TargetReport> baseline;
    if (const auto file = arguments.value("baseline")) {
        baseline = audit::read_baseline(*file);
    }
    settings::Settings settings = arguments.settings;
    if (!settings.sandbox) {
        settings.sandbox = true;
    }
    const interpreters::TargetPython python = interpreters::find_target(settings);
    const Operands targets = read_targets(arguments, python, settings);
    report.python = python.version;
    report.inputs = inputs_of(arguments);
    report.date = time_now();

    report.targets =
        audit::audit_all(audit::Auditor(python, settings, report.is_metadata_only), targets.all);
    for (audit::TargetReport& part : report.targets) {
        if (report.verdict_on(part) == audit::Verdict::not_audited &&
            (format != audit::as_text || ::isatty(STDOUT_FILENO) == 0)) {
            log::write(log::Level::error, "pyext: error: cannot audit " +
                                              text::quoted(part.target) + ": " +
                                              text::printable(part.problem));
        }
        selection.apply(part);
    }
    if (arguments.has("compare")) {
        const auto first_new =
            report.targets.begin() + static_cast<std::ptrdiff_t>(targets.earlier);
        const std::vector earlier(report.targets.begin(), first_new);
        report.targets.erase(report.targets.begin(), first_new);
        audit::compare_with(earlier, report);
    }
    for (audit::TargetReport& part : report.targets) {
        for (const audit::TargetReport& known : baseline) {
            if (audit::is_same_package(known, part)) {
                audit::remove_known(known, part);
            }
        }
    }
    report.is_brief = report.targets.size() > most_targets_in_full && !arguments.has("all") &&
                      !arguments.has("only");
    print(format(report));
    return report.exit_status();
}

const bool audit_is_known = register_subcommand([]() -> Subcommand {
    return {
        .name = "audit",
        .operands = "[PATH|NAME==VERSION]...",
        .summary = "Report what builds do, by running them in the sandbox",
        .options = {{"requirement", "FILE",
                     "Audit all in a requirements.txt, uv.lock or pylock.toml", 'r'},
                    {"compare", "", "Show what has changed from the first target to the second"},
                    {"format", "text|json|sarif|html", "Write the report in this form"},
                    {"fail-on", "note|warning|error",
                     "Exit with 1 from this severity on (default: error)"},
                    {"only", "RULES", "Report only these families and rules"},
                    {"ignore", "RULES", "Leave out these families and rules"},
                    {"baseline", "FILE", "Leave out the findings of this earlier JSON report"},
                    {"all", "", "Leave nothing out of the text, however many packages"},
                    {"metadata-only", "", "Stop before compiling"},
                    {"rules", "", "List the rules"}},
        .run = run_audit};
});

}  // namespace
}  // namespace pyext::cli
