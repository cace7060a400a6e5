#include "driver/local_runner.hpp"

#include <algorithm>

#include "driver/goal.hpp"
#include "driver/surroundings.hpp"
#include "os/clock.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/pyproject/build_system.hpp"

namespace pyext::driver {
namespace {

using Kind = ipc::Goal::Kind;

Error cannot_start_again(const std::string& source, const std::string& changed) {
    const std::string release = text::replace(project::declared_name(source), " ", "==");
    const bool is_sdist = os::is_file(path::join(source, "PKG-INFO"));
    return Error(ErrorKind::exec,
                 "cannot start again with a repair: the failed attempt has changed " +
                     text::quoted(changed) + ", of which pyext has no copy")
        .with_hint(is_sdist ? "start from the archive: pyext build SDIST, or " +
                                  text::display_command({"pyext", "build", "--isolated", release})
                            : "undo that change, and run: " +
                                  text::display_command({"pyext", "build", "--repair", source}));
}

bool is_for_the_tree(const ipc::Goal& goal) {
    if (goal.kind == Kind::hook) {
        return goal.words.front().ends_with("_editable");
    }
    return std::ranges::none_of(goal.words, [](const std::string& word) {
        return word == "sdist" || word.starts_with("bdist");
    });
}

bool rewrites_sources(const repair::Applied& repair) {
    const repair::Action& action = repair.row().action;
    return action.kind == repair::Action::Kind::edit_sources ||
           action.argument.starts_with("cython.");
}

/// Makes the places that a script is given lead to the copy.
void redirect(ipc::Record& attempt, os::Environment& variables, const commands::Mirror& mirror,
              const std::string& project) {
    const auto in_copy = [&](const std::string& place) {
        const std::string real = path::real(place);
        return mirror.is_inside(real) ? mirror.of(real) : place;
    };
    const std::string current = path::current_directory();
    const bool is_near = mirror.is_inside(current) || path::is_within(mirror.root, current);
    attempt.directory = is_near ? mirror.of(current) : current;
    if (attempt.goal.kind == Kind::script) {
        Strings& words = attempt.goal.words;
        std::string& script = words.at(attempt.goal.script_at);
        if (script == "-c") {
            // pip spells out the whole path of setup.py.
            std::string& code = words.at(attempt.goal.script_at + 1);
            code = text::replace(code, project + "/", attempt.project + "/");
        } else if (!is_near || path::real(path::join(attempt.directory, path::dirname(script))) !=
                                   attempt.project) {
            script = path::join(attempt.project, path::basename(script));
        }
    }
    if (const auto search_path = os::get_variable("PYTHONPATH")) {
        Strings entries = text::split(*search_path, ":");
        for (std::string& entry : entries) {
            // An environment in the project has no copy.
            const bool is_copied = path::is_absolute(entry) && os::exists(in_copy(entry));
            entry = is_copied ? in_copy(entry) : entry;
        }
        variables["PYTHONPATH"] = text::join(entries, ":");
    }
}

}  // namespace

LocalRunner::LocalRunner(const BuildRequest& request, Environments& environments,
                         std::optional<Changes> earlier)
    : request_(request),
      environments_(environments),
      root_(request.source),
      changes_(std::move(earlier)) {}

bool LocalRunner::runs_in_source(const Plan& plan) {
    const auto only_installs = [](const repair::Applied& repair) {
        return repair.row().action.kind == repair::Action::Kind::install;
    };
    if (request_.goal.kind == Kind::archives || copy_) {
        return false;
    }
    if (!has_run_ && !changes_ && std::ranges::all_of(plan.repairs, only_installs)) {
        return true;
    }
    // Where the tree itself is the result, it serves as long as it is as it was.
    if (!is_for_the_tree(request_.goal) || std::ranges::any_of(plan.repairs, rewrites_sources)) {
        return false;
    }
    find_changes();
    return !changes_ || (changes_->added.empty() && changes_->originals.empty());
}

void LocalRunner::find_changes() try {
    if (in_source_ && !changes_) {
        changes_ = changes_by(*in_source_);
    }
} catch (const Error& error) {
    throw error.kind() == ErrorKind::file ? cannot_start_again(root_, error.message()) : error;
}

bool LocalRunner::move_to_copy(ipc::Record& attempt, os::Environment& variables) {
    const std::string top = copy_.emplace(commands::place_for_copies()).path();
    if (!os::is_directory(root_)) {
        attempt.archive = root_;
        attempt.project = top;
        attempt.copy_prefix = top + "/";
        return true;
    }
    const bool is_clean_build = request_.goal.kind == Kind::archives;
    const auto wider = is_clean_build ? request_.settings.project_root : std::nullopt;
    const commands::Mirror mirror{.root = commands::tree_to_copy(root_, wider), .top = top};
    attempt.directory = attempt.project = mirror.of(root_);
    attempt.copy_prefix = top;
    attempt.copy_folder = wider ? path::dirname(mirror.of(mirror.root)) : "";
    find_changes();
    const bool is_copied = os::succeeds_in_fork([&] {
        using commands::Leftovers;
        if (is_clean_build) {
            static_cast<void>(commands::copy_project(mirror, {.leftovers = Leftovers::dropped}));
        } else {
            const bool needs_build = text::is_among("--skip-build", request_.goal.words) ||
                                     text::is_among("clean", request_.goal.words);
            copy_as_it_was(mirror, changes_.value_or(Changes{}),
                           needs_build ? Leftovers::kept : Leftovers::dropped);
        }
    });
    if (is_copied && !is_clean_build) {
        redirect(attempt, variables, mirror, root_);
        attempt.returns_outputs = true;
        outputs_.emplace(mirror, is_for_the_tree(request_.goal));
    }
    attempt.start_ns = os::exact_clock_ns();
    return is_copied;
}

Attempt LocalRunner::run(const Plan& plan) {
    ipc::Record attempt = record_for(request_, plan, folder_.path());
    settings::Settings settings = request_.settings;
    const Environment environment = environments_.for_plan(plan);
    attempt.has_installer = environments_.has_front_end();
    attempt.packages_before = environment.packages_before;
    attempt.packages_after = environment.packages_after;
    os::Environment variables = os::overlay(request_.variables, environment.variables);
    if (settings.isolated) {
        settings.isolated = false;
        settings.python = environment.python.executable;
        variables["PATH"] += ":" + os::get_variable("PATH").value_or(os::default_search_path);
    }
    const bool is_in_source = runs_in_source(plan);
    if (std::exchange(has_run_, true)) {
        os::remove_tree(attempt.journal.file);
    }
    if (is_in_source) {
        attempt.project = root_;
        attempt.directory = path::current_directory();
        attempt.originals = {
            attempt.may_repair ? path::join(attempt.folder, "originals-" + os::random_name()) : ""};
        changes_.reset();
        in_source_ = attempt.may_repair ? std::optional(attempt) : std::nullopt;
    } else if (!move_to_copy(attempt, variables)) {
        throw Error(ErrorKind::exec, "cannot make a private copy of " + text::quoted(root_));
    } else if (!settings.portable_paths.is_given()) {
        settings.portable_paths = true;
    }
    attempt.publish();
    if (request_.caller != nullptr && !attempt.may_repair) {
        const int status = request_.caller->call_here(attempt);
        return {{status}, attempt.journal.read()};
    }

    const auto body = [&]() -> int {
        for (const auto& [name, value] : variables) {
            os::set_variable(name, value);
        }
        perform(attempt, environment.python, settings);
    };
    const os::Ending ending = request_.caller != nullptr
                                  ? request_.caller->call_in_fork(attempt, settings)
                                  : os::supervise(body);
    if (const auto link = outputs_ ? copied_link(outputs_->mirror()) : std::nullopt) {
        throw Error(ErrorKind::exec, "cannot repair this build: it copies " + text::quoted(*link) +
                                         " from outside the project")
            .with_hint("give pyext build --repair the whole tree with --project-root");
    }
    return {ending, attempt.journal.read()};
}

void LocalRunner::deliver(const Attempt& last, BuildResult& result) const {
    if (outputs_) {
        outputs_->bring_back(last.journal);
    }
    result.answer = last.journal.all(ipc::Topic::result);
    for (const std::string& name :
         request_.goal.kind == Kind::archives ? result.answer : Strings()) {
        result.archives.push_back(path::join(request_.goal.output, name));
    }
}

}  // namespace pyext::driver
