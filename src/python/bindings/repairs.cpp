#include "python/bindings/repairs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "exec/nested/child_tools.hpp"
#include "exec/nested/outer_run.hpp"
#include "os/exit_status.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "python/binding.hpp"
#include "python/bindings/account.hpp"
#include "python/bindings/jobs.hpp"
#include "python/current_build.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/cython_output.hpp"
#include "repair/dead_ends.hpp"
#include "repair/make_compiles.hpp"
#include "repair/project_files.hpp"
#include "repair/repaired_build.hpp"
#include "repair/requirements.hpp"

PYEXT_RECORD_WITH_TEXT(pyext::repair::Verdict, "requirements notes closing", retry, requirements,
                       notes, closing);
PYEXT_RECORD(pyext::repair::CythonOrigin, version, source, module, has_true_division, string_type,
             string_encoding);

namespace pyext::python {
namespace {

using repair::Attempt;
using repair::Clue;

/// Null in a child of the build. Never destroyed, since it is used after Python has ended.
repair::Build*& repaired_build() {
    static repair::Build* build = nullptr;
    return build;
}

/// Null outside a build.
Attempt* current_attempt() {
    static Attempt* const joined = Attempt::join(variables_at_activation()).release();
    return repaired_build() != nullptr ? &repaired_build()->attempt() : joined;
}

void note_clue(Clue clue) {
    if (Attempt* const attempt = current_attempt()) {
        attempt->note(std::move(clue));
    }
}

void say_repairs(const Strings& lines) {
    for (const std::string& line : lines) {
        log::write(log::Level::warning, "pyext: " + line);
        note_for_account(line);
    }
}

void say_closing(const Strings& lines) {
    if (!lines.empty() && lines.front().starts_with("hint: ")) {
        log::write(log::Level::error, text::join(lines, "\n"));
    } else if (!lines.empty()) {
        log::write(log::Level::error, "pyext: error: " + text::join(lines, "\n  "));
    }
}

void begin_build(const std::string& project, const std::string& abi, const std::string& retry) {
    const os::Environment variables = variables_at_activation();
    const bool is_isolated =
        is_isolated_by_frontend() || variables.contains("PYEXT_REQUIREMENTS_FILE");
    repaired_build() = new repair::Build(
        current_settings(), {project, abi, PY_MINOR_VERSION, import_path(), variables, is_isolated},
        retry);
    say_repairs(repaired_build()->take_announcements());
}

/// Only `exit` tells how a script has ended. The next attempt takes this process's place.
void conclude_script_at_exit(const Strings& argv, const std::string& directory) {
    os::on_exit_status(
        [argv, directory, variables = variables_at_activation()](int status) mutable {
            constexpr int status_of_interrupt = 130;
            if (status == status_of_interrupt) {
                return;
            }
            try {
                const repair::Verdict verdict = conclude_build(status != 0);
                if (const auto run = exec::OuterRun::find(variables)) {
                    Strings notes = verdict.notes;
                    extend(notes, verdict.closing);
                    run->add_to_account({.folder = directory,
                                         .outcome = exec::AccountEntry::Outcome::noted,
                                         .notes = notes});
                }
                say_closing(verdict.closing);
                if (verdict.retry && ::chdir(directory.c_str()) == 0) {
                    variables["PYEXT_RETRY"] = *verdict.retry;
                    static_cast<void>(std::fflush(nullptr));
                    ::execve(argv.front().c_str(), os::c_array(argv).data(),
                             os::c_array(os::environment_entries(variables)).data());
                }
            } catch (const Error& error) {
                log::warning(std::string("cannot repair the build: ") + error.what());
            }
        });
}

/// Also a failure of the build. Nothing is checked in one that has had no repair.
std::optional<std::string> check_module(const std::string& module) {
    const auto dead_end = repair::dead_end_of_module(module, PY_MINOR_VERSION);
    if (!dead_end) {
        return std::nullopt;
    }
    note_clue({.kind = Clue::Kind::dead_end,
               .text = text::join(dead_end->lines(PY_MINOR_VERSION), "\n")});
    return text::printable(dead_end->place + " could not be imported: " + dead_end->cause);
}

std::optional<exec::Failure> check_links(const std::vector<Strings>& commands) {
    for (const Strings& argv : commands) {
        const auto module = repair::linked_module(argv);
        if (const auto fault = module ? check_module(*module) : std::nullopt) {
            return exec::Failure{.argv = argv, .status = 1, .message = *fault};
        }
    }
    return std::nullopt;
}

void regenerate_old_cython(const std::vector<Strings>& commands) {
    for (const Strings& argv : commands) {
        const auto source = repair::compiled_source(argv);
        if (const auto origin = source ? repair::read_cython_origin(*source) : std::nullopt;
            origin && origin->is_replaceable(PY_MINOR_VERSION)) {
            py::module_::import("pyext.repairs.cython").attr("regenerate")(*source, *origin, argv);
        }
    }
}

bool is_building_a_target() {
    return py::len(py::module_::import("distutils.compilers._plan").attr("_building")) != 0;
}

std::vector<std::pair<std::string, std::string>> applied_repairs() {
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const repair::Applied& each : repairs_in_use()) {
        pairs.emplace_back(each.name, each.subject);
    }
    return pairs;
}

void note_from_python(const std::string& kind, const std::string& subject, const Text<>& words) {
    if (kind == "exception" || kind == "cython") {
        note_clue(
            {kind == "cython" ? Clue::Kind::cython : Clue::Kind::exception, subject, words.value});
    } else if (kind == "missing") {
        note_clue({Clue::Kind::missing, subject});
    } else if (repair::find(kind) != nullptr) {
        note_clue({.kind = Clue::Kind::suggested, .repairs = {{kind, subject}}});
    }
}

}  // namespace

std::optional<exec::Failure> run_with_repairs(const std::vector<Strings>& commands,
                                              const RunCommands& run) {
    Attempt* const attempt = current_attempt();
    if (attempt == nullptr) {
        return run(commands);
    }
    if (std::ranges::any_of(commands, [](const Strings& argv) {
            return exec::build_tool_in(argv) == exec::BuildTool::cmake;
        })) {
        note_cmake_for_repairs();
    }
    const std::vector<repair::Applied> applied = attempt->state().applied;
    if (attempt->state().has("stale-cython")) {
        regenerate_old_cython(commands);
    }
    while (true) {
        std::vector<Strings> prepared;
        prepared.reserve(commands.size());
        for (const Strings& argv : commands) {
            prepared.push_back(attempt->prepare(argv));
        }
        auto failure = run(prepared);
        if (!failure) {
            return applied.empty() || !is_building_a_target() ? failure : check_links(prepared);
        }
        if (!attempt->mend(failure->argv, failure->errors, is_building_a_target())) {
            return failure;
        }
        if (repaired_build() != nullptr) {
            say_repairs(repaired_build()->take_announcements());
        }
    }
}

repair::Verdict conclude_build(bool has_failed) {
    repair::Verdict verdict = repaired_build()->conclude(has_failed);
    say_repairs(verdict.notes);
    std::ranges::for_each(verdict.closing, note_for_account);
    return verdict;
}

std::vector<repair::Applied> repairs_in_use() {
    const Attempt* const attempt = current_attempt();
    return attempt != nullptr ? attempt->state().applied : std::vector<repair::Applied>();
}

void note_cmake_for_repairs() { note_clue({Clue::Kind::cmake}); }

void prepare_compiling_child(os::Launch& launch) {
    note_clue({Clue::Kind::make});
    const Attempt* const attempt = current_attempt();
    if (attempt == nullptr || !attempt->state().has(repair::make_compiles)) {
        return;
    }
    finish_jobs_at_exit();
    const auto context = capture_context();
    if (const Strings launcher = exec::launcher_command(*context); !launcher.empty()) {
        const std::string folder =
            path::join(current_executor().shared_folder(*context), "compilers");
        repair::use_compiler_stand_ins(launch, folder, launcher.front(), *attempt);
    }
}

PYEXT_BINDINGS(repairs, module) {
    module.def("is_allowed", [](const std::string& project) {
        return repair::Build::is_allowed(current_settings(), project, variables_at_activation());
    });
    module.def("begin", &begin_build);
    module.def("state", [] { return current_attempt()->state().encode(); });
    module.def("applied", &applied_repairs);
    module.def("hidden", [] { return repaired_build()->hidden(); });
    module.def("note", &note_from_python);
    module.def("conclude_at_exit", &conclude_script_at_exit);
}

PYEXT_BINDINGS(verdicts, module) {
    module.def("conclude", &conclude_build);
    module.def("foresee", [](const Strings& requirements, bool are_needed) {
        repaired_build()->foresee(requirements, are_needed);
    });
    module.def("announce", [](const std::string& name, const std::string& subject) {
        say_repairs({repair::Applied{name, subject}.message()});
    });
    module.def("say_closing", [](const Text<Strings>& lines, bool waits_for_exit) {
        if (waits_for_exit) {
            os::on_exit_status(
                [lines](int status) { say_closing(status == 0 ? Strings() : lines.value); });
        } else {
            say_closing(lines.value);
        }
    });
    module.def("wants_retry_for_module", [] { return repaired_build()->wants_retry_for_module(); });
    module.def("check_module", &check_module);
    module.def("provider_of",
               [](const std::string& name) { return std::string(repair::provider_of(name)); });
    module.def("newest_python_for_cython", &repair::newest_python_for_cython);
    module.def("is_stale_cython", [](const std::string& file) {
        const auto version = repair::cython_version_of(file);
        return version && repair::newest_python_for_cython(*version) < PY_MINOR_VERSION &&
               repair::read_cython_origin(file)
                   .value_or(repair::CythonOrigin{})
                   .is_replaceable(PY_MINOR_VERSION);
    });
    module.def("project_files", [](const std::string& folder, const Strings& suffixes) {
        return repair::project_files(folder, [&](const std::string& name) {
            return text::is_among(path::extension(name), suffixes);
        });
    });
}

}  // namespace pyext::python
