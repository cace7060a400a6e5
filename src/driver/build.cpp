#include "driver/build.hpp"

#include <algorithm>

#include "driver/confined_runner.hpp"
#include "driver/front_end_state.hpp"
#include "driver/local_runner.hpp"
#include "driver/plan_cache.hpp"
#include "driver/run/run.hpp"
#include "driver/run/summary.hpp"
#include "interpreters/hosting.hpp"
#include "os/clock.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "project/options/tool_table.hpp"
#include "project/pyproject/build_system.hpp"

namespace pyext::driver {
namespace {

bool asks_for_requirements(const ipc::Goal& goal) {
    return goal.kind == ipc::Goal::Kind::hook && goal.words.front().starts_with("get_requires_");
}

/// A front end asks only once, so it is told of all that the script is likely to stop at.
void answer_with_missing(const Outcome& outcome, const Announce& announce, BuildResult& result) {
    const ipc::Entries& journal = outcome.attempts.back().journal;
    std::vector<repair::Applied> wanting = outcome.wanting;
    for (const std::string& name : journal.all(ipc::Topic::likely_imported)) {
        repair::add_once(wanting, {repair::Id::requirement, name});
    }
    add_old_cython_defaults(wanting, repair::evidence_in(journal));
    for (const repair::Applied& repair : wanting) {
        repair::add_once(result.repairs, repair);
        announce(repair.message());
        if (repair.id == repair::Id::requirement) {
            result.answer.push_back(repair.subject);
        }
    }
    extend(result.answer, journal.all(ipc::Topic::likely_declared));
    result.ending = {};
}

/// Also after a success, if a repair may have stood in for a file that the sandbox has hidden.
void explain_denials(const Strings& denials, const BuildResult& result, SummaryEntry& summary) {
    constexpr std::size_t most_in_summary = 5;
    if (denials.empty() ||
        (result.ending.status == 0 && !repair::has(result.repairs, repair::Id::unshipped_file))) {
        return;
    }
    log::write(log::Level::error, "pyext: the sandbox denied:\n  " + text::join(denials, "\n  "));
    for (std::size_t at = 0; at < std::min(denials.size(), most_in_summary); ++at) {
        summary.notes.push_back("the sandbox denied " + denials[at]);
    }
}

BuildResult run_build(const BuildRequest& request, SummaryEntry& summary) {
    const settings::Settings& settings = request.settings;
    const Announce announce = [&](const std::string& line) {
        summary.notes.push_back(line);
        if (request.observer == nullptr) {
            log::write(log::Level::warning, "pyext: " + line);
        }
    };
    const bool is_repaired = may_repair(settings, request.source);
    FrontEndState state = is_repaired ? FrontEndState::read(request) : FrontEndState{};
    const PlanCache cache(request);
    Plan plan = cache.recall(state.changes.value_or(Changes{}));
    plan.precautions = state.plan.precautions;
    plan.answered = state.plan.answered;
    for (const repair::Applied& repair : state.plan.repairs) {
        repair::add_once(plan.repairs, repair);
    }

    Environments environments(request);
    std::optional<ConfinedRunner> confined;
    std::optional<LocalRunner> local;
    Runner& runner = settings.sandbox
                         ? static_cast<Runner&>(confined.emplace(request, environments))
                         : local.emplace(request, environments, state.changes);
    const repair::Policy policy{.may_repair = is_repaired, .python = request.python.minor()};
    // While the front end is still asking, it is the one to install.
    const bool can_install =
        settings.isolated || (environments.has_front_end() && !asks_for_requirements(request.goal));
    const Outcome outcome = run_attempts(runner, plan, policy, can_install, announce, [&] {
        if (request.observer == nullptr) {
            log::write(log::Level::warning, "pyext: that attempt has failed; starting again");
        }
    });
    const Attempt& last = outcome.attempts.back();
    for (const Attempt& attempt : outcome.attempts) {
        summary.add_work(attempt.journal);
    }

    BuildResult result{.ending = last.ending,
                       .repairs = outcome.plan.repairs,
                       .requirements = outcome.plan.requirements};
    if (last.ending.status == 0) {
        confined ? confined->deliver(last, result) : local->deliver(last, result);
        extend(state.plan.precautions, last.journal.all(ipc::Topic::precaution));
        if (asks_for_requirements(request.goal)) {
            extend(result.answer, last.journal.all(ipc::Topic::precaution));
        }
    } else if (asks_for_requirements(request.goal) && !outcome.wanting.empty()) {
        if (local) {
            local->find_changes();
        }
        answer_with_missing(outcome, announce, result);
    } else if (const Strings raised = last.journal.all(ipc::Topic::exception);
               !confined && !raised.empty()) {
        result.exception = raised.back();
    }
    if (confined) {
        explain_denials(confined->denials(), result, summary);
    }
    if (confined && asks_for_requirements(request.goal)) {
        result.answer = checked_requirements(result.answer);
    }
    result.closing = outcome.verdict.closing;
    result.journal = last.journal;

    state.plan.repairs = result.repairs;
    extend(state.plan.answered, asks_for_requirements(request.goal) ? result.answer : Strings());
    state.changes = local ? local->changes() : std::nullopt;
    cache.remember(outcome, state.changes.value_or(Changes{}));
    if (is_repaired && result.ending.status == 0) {
        state.write(request);
    }
    return result;
}

std::string describe_sandbox(const BuildRequest& request) {
    const std::string& backend = request.goal.backend;
    const bool is_own = backend.empty() || project::is_own_backend(backend);
    // A front end that passes its `sys.path` has imported the backend in its own process.
    if (!request.goal.import_path.empty() && !project::read_build_system().backend_path.empty()) {
        return "setup.py in the sandbox, but the project's own backend outside it";
    }
    return "in the sandbox" + (is_own ? "" : ", with the backend " + backend);
}

/// Of a confined build, and of a packed sdist, the attempt itself reads the project's table.
settings::Settings with_project_settings(const BuildRequest& request) {
    return request.settings.sandbox || request.goal.kind == ipc::Goal::Kind::audit
               ? request.settings
               : project::with_tool_table(request.settings, request.source);
}

/// A script that is itself a link must not decide which tree is the project.
std::string project_of_script(const std::string& script) {
    return path::real(path::absolute(os::is_directory(script) ? script
                                     : script == "-c" ? "."
                                                      : path::join(".", path::dirname(script))));
}

}  // namespace

bool may_repair(const settings::Settings& settings, const std::string& source) {
    return !settings.no_repair &&
           (settings.repair || os::is_file(source) || os::is_file(path::join(source, "PKG-INFO")));
}

BuildResult build(BuildRequest request) {
    request.source = path::real(request.source);
    request.settings = with_project_settings(request);
    if (request.package.empty()) {
        request.package = path::dirname(interpreters::find_engine(request.python));
    }
    const double start = os::monotonic_seconds();
    SummaryEntry summary{.folder = request.source, .python = request.python.version};
    const auto report = [&](SummaryEntry::Outcome outcome, const Strings& closing) {
        summary.outcome = outcome;
        summary.seconds = os::monotonic_seconds() - start;
        extend(summary.notes, closing);
        summary.report();
    };
    if (request.settings.sandbox) {
        summary.notes.push_back(describe_sandbox(request));
    }
    try {
        BuildResult result = run_build(request, summary);
        const bool has_built = request.goal.kind == ipc::Goal::Kind::hook
                                   ? request.goal.words.front().starts_with("build_")
                                   : summary.outcome == SummaryEntry::Outcome::built;
        if (result.ending.status != 0 && result.ending.stop_signal != 0) {
            summary.notes.emplace_back("interrupted");
        }
        report(result.ending.status != 0 ? SummaryEntry::Outcome::failed
               : has_built               ? SummaryEntry::Outcome::built
                                         : SummaryEntry::Outcome::inspected,
               result.closing);
        for (const std::string& file : result.archives) {
            const bool is_near = path::is_within(file, path::current_directory());
            if (request.goal.kind != ipc::Goal::Kind::hook) {
                log::info("pyext: wrote " + text::printable(is_near ? path::relative(file) : file));
            }
        }
        return result;
    } catch (const Error& error) {
        report(SummaryEntry::Outcome::failed, {error.message()});
        throw;
    }
}

int build_with_script(const interpreters::TargetPython& python, const settings::Settings& settings,
                      Strings arguments, std::size_t script_at) {
    const std::string script = arguments.at(script_at);
    BuildRequest request{.source = project_of_script(script),
                         .goal = {.words = std::move(arguments), .script_at = script_at},
                         .python = python,
                         .settings = settings,
                         .is_for_front_end = script == "-c"};
    request.settings = with_project_settings(request);
    request.settings.isolated = false;
    if (script == "-") {  // It cannot be read a second time.
        request.settings.no_repair = true;
    }
    if (!request.settings.sandbox && !may_repair(request.settings, request.source) &&
        !outer_run()) {
        os::set_variable(ipc::build_variable, "");
        return interpreters::run_python(python, request.settings, request.goal.words);
    }
    const BuildResult result = build(std::move(request));
    repair::say_closing(result.closing);
    // `os.system` ignores Ctrl-C, and the script then fails for another reason.
    const bool is_interrupted = result.ending.stop_signal == SIGINT && result.ending.status > 0;
    return is_interrupted ? 128 + SIGINT : os::pass_on(result.ending.status);
}

}  // namespace pyext::driver
