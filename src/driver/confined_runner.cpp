#include "driver/confined_runner.hpp"

#include <fmt/core.h>

#include "driver/goal.hpp"
#include "driver/run/run.hpp"
#include "os/error.hpp"
#include "os/frontend_folders.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/request.hpp"
#include "sandbox/supervisor/denials.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::driver {
namespace {

using GoalKind = ipc::Goal::Kind;

/// Front ends read nothing else, and the wheel's metadata is made anew.
std::string deliver_metadata(const os::Descriptor& folder, const std::string& destination) {
    Strings names = sandbox::names_in(folder);
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".dist-info"); });
    if (names.size() != 1 || !sandbox::is_plain_name(names.front())) {
        sandbox::refuse_export("the build did not make one .dist-info folder with a plain name");
    }
    const std::string metadata = path::join(names.front(), "METADATA");
    const std::string content = sandbox::read_result(folder, metadata);
    os::make_directories(path::join(destination, names.front()));
    os::publish_file(path::join(destination, metadata), content);
    return names.front();
}

void warn_of_idle_settings(const settings::Settings& given) {
    for (const auto& [name, value] : {std::pair("trace", given.trace),
                                      {"compile-commands", given.compile_commands},
                                      {"launcher", given.launcher}}) {
        if (value) {
            log::warning(fmt::format("--{} has no effect in the sandbox", name));
        }
    }
}

}  // namespace

ConfinedRunner::ConfinedRunner(const BuildRequest& request, Environments& environments)
    : request_(request), environments_(environments) {
    const ipc::Goal& goal = request.goal;
    if (goal.kind == GoalKind::hook && goal.words.front().ends_with("_editable")) {
        throw Error(ErrorKind::exec,
                    "an editable install would lead into the sandbox's copy, which is removed")
            .with_hint(
                "install without -e (for uv sync, with --no-editable), or without the sandbox if "
                "you trust the project");
    }
    if (goal.kind == GoalKind::script && goal.words.at(goal.script_at) == "-") {
        throw Error(ErrorKind::usage, "a sandboxed script must be a file, as it gets no input");
    }
    if (goal.kind == GoalKind::script && goal.words.at(goal.script_at) == "-c") {
        throw Error(ErrorKind::exec, "refused: a build given as `python -c` cannot be confined")
            .with_hint("let the front end use PEP 517, as with pip's --use-pep517");
    }
    if (request.observer == nullptr) {
        warn_of_idle_settings(request.settings);
    }
}

sandbox::Request ConfinedRunner::sandbox_request(const Environment& environment) const {
    sandbox::Request wanted = sandbox::request_from_settings(
        request_.settings, request_.source, environment.python.executable, request_.package);
    wanted.is_clean = request_.goal.kind == GoalKind::archives;
    // A remembered compile would show nothing, and a script could leave notes for its next run.
    wanted.has_own_cache = wanted.has_own_cache && request_.observer == nullptr;
    if (const auto run = outer_run()) {
        wanted.tools.push_back(run->slots.file);
    }
    if (request_.goal.kind != GoalKind::hook) {
        wanted.tools.push_back(os::own_executable());
        return wanted;
    }
    extend(wanted.tools, sandbox::import_paths(request_.goal.import_path, wanted.project));
    // pip's and pdm's build environments are no venvs, and show only in the search paths.
    for (const auto& [entry, folder] : front_end_environments()) {
        if (!path::is_within(wanted.project, path::real(folder)) &&
            !path::is_within(path::real(entry), wanted.project)) {
            wanted.tools.push_back(folder);
        }
    }
    return wanted;
}

void ConfinedRunner::place_script(ipc::Record& attempt) {
    Strings& words = attempt.goal.words;
    words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(attempt.goal.script_at));
    std::string& script = words.front();
    const std::string current = path::current_directory();
    const bool starts_inside = path::is_within(current, box_->project());
    attempt.directory = starts_inside ? box_->inside(current) : attempt.project;
    if (!starts_inside || path::is_absolute(script) || script.starts_with("..") ||
        script.starts_with('-')) {
        script =
            path::join(attempt.project, os::is_directory(script) ? "" : path::basename(script));
    }
    deliveries_ = sandbox::redirect_dist_options(*box_, words);
    deliveries_.push_back(sandbox::default_delivery(attempt.directory));
}

Attempt ConfinedRunner::run(const Plan& plan) {
    const ipc::Goal& goal = request_.goal;
    box_.reset();
    const Environment environment = environments_.for_plan(plan);
    const sandbox::Sandbox& box = box_.emplace(sandbox_request(environment));
    const sandbox::Delivery notes = sandbox::new_delivery(box, "");
    ipc::Record attempt = record_for(request_, plan, notes.inside);
    attempt.wants_inputs = false;
    attempt.directory = attempt.project = box.inside(request_.source);
    attempt.copy_prefix = box.workspace().mirror_of("/");
    if (!os::is_directory(request_.source)) {
        attempt.archive = attempt.project;
        attempt.directory = attempt.project += ".unpacked";
        attempt.copy_prefix = attempt.project + "/";
        os::make_directories(attempt.project);
    }
    if (goal.kind == GoalKind::script) {
        place_script(attempt);
    } else {
        deliveries_ = {sandbox::new_delivery(box, goal.output)};
        deliveries_[0].is_named = goal.kind == GoalKind::hook || goal.is_output_named;
        attempt.goal.output = deliveries_[0].inside;
        attempt.goal.import_path = box.reachable(goal.import_path);
    }
    if (attempt.directory.starts_with(box.inside(box.project()) + "/")) {
        attempt.copy_folder = box.workspace().mirror_of("/");
    }

    sandbox::Command command{
        {os::own_executable(), "attempt"}, attempt.directory, environment.variables};
    command.variables[ipc::build_variable] = attempt.folder;
    if (request_.settings.isolated) {
        const std::string usual = os::get_variable("PATH").value_or(os::default_search_path);
        command.variables["PATH"] += ":" + text::join(box.reachable(text::split(usual, ":")), ":");
    }
    if (goal.kind == GoalKind::hook) {
        command.argv = {environment.python.executable};
        extend(command.argv, module_call("pyext._backend"));
    }

    int status = 0;
    if (request_.observer != nullptr) {
        status = request_.observer->run(box, command, attempt);
    } else {
        attempt.publish();
        const auto announce = [&](sandbox::Backend backend) {
            if (!std::exchange(has_announced_, true)) {
                log::info(fmt::format("pyext: sandbox: {}", sandbox::name_of(backend)));
            }
        };
        const sandbox::Outcome outcome = box.run(command, {.on_start = announce});
        if (outcome.exceeded) {
            throw Error(ErrorKind::exec, *outcome.exceeded);
        }
        if (outcome.status != 0) {
            denials_ = sandbox::explain_denials(outcome.denials, box);
        }
        status = outcome.status;
    }
    const os::Descriptor folder = sandbox::open_delivery(box, notes);
    const std::string name = path::basename(attempt.journal.file);
    return {{status},
            ipc::Entries(text::is_among(name, sandbox::names_in(folder))
                             ? sandbox::read_result(folder, name)
                             : "")};
}

void ConfinedRunner::conclude(const std::vector<repair::Applied>& repairs,
                              const repair::Verdict& verdict) {
    if (request_.observer != nullptr) {
        request_.observer->conclude(repairs, verdict);
    }
}

void ConfinedRunner::deliver(const Attempt& last, BuildResult& result) const {
    const ipc::Goal& goal = request_.goal;
    const std::string hook = goal.kind == GoalKind::hook ? goal.words.front() : "";
    if (!box_ || goal.kind == GoalKind::audit) {
        return;
    }
    if (hook.starts_with("get_requires_")) {
        result.answer = last.journal.all(ipc::Topic::result);
        return;
    }
    const os::Descriptor first = sandbox::open_delivery(*box_, deliveries_.front());
    if (hook.starts_with("prepare_metadata_")) {
        result.answer = {deliver_metadata(first, goal.output)};
        return;
    }
    if (hook.empty() || sandbox::names_in(first).size() == 1) {
        result.archives = sandbox::deliver(*box_, deliveries_);
    }
    if (!hook.empty() && result.archives.size() != 1) {
        sandbox::refuse_export("the build did not make exactly one archive");
    }
    if (!result.archives.empty()) {
        result.answer = {path::basename(result.archives.front())};
    } else if (goal.kind == GoalKind::archives) {
        throw Error(ErrorKind::exec, "the build made no wheel or sdist");
    } else if (text::any_listed("bdist_wheel sdist install develop build_ext",
                                [&](auto name) { return text::is_among(name, goal.words); })) {
        log::warning(
            "nothing left the sandbox: only a wheel or an sdist in dist/, or in a folder given "
            "with -d, does");
    }
}

}  // namespace pyext::driver
