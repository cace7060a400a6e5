#include "repair/repaired_build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "project/installed.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnosis.hpp"
#include "repair/make_compiles.hpp"
#include "repair/project_files.hpp"

namespace pyext::repair {
namespace {

constexpr std::string_view spare_mark = "spare";

bool is_requirement(const Applied& repair) { return repair.name == "requirement"; }

bool is_of_link(const Applied& repair) { return find(repair.name)->evidence == Evidence::link; }

void add_once(std::vector<Applied>& repairs, const Applied& repair) {
    if (std::ranges::find(repairs, repair) == repairs.end()) {
        repairs.push_back(repair);
    }
}

bool are_installed(const std::vector<Applied>& repairs, const Strings& import_path) {
    return std::ranges::all_of(repairs, [&](const Applied& repair) {
        return !is_requirement(repair) ||
               project::unmet_requirements({repair.subject}, import_path).empty();
    });
}

/// Then today's Cython would read its .pyx otherwise than its author's did.
bool was_written_for_old_cython(const std::string& project) {
    return std::ranges::any_of(project_files(project, is_c_file), [](const std::string& file) {
        return cython_version_of(file).value_or("").starts_with("0.");
    });
}

Strings offers_of(const std::vector<Applied>& repairs, std::string_view form) {
    Strings lines;
    for (const Applied& repair : repairs) {
        // For a missing requirement there is a hint already.
        std::string line = fmt::format(fmt::runtime(form), repair.cause(), repair.name);
        if (!is_requirement(repair) && !text::is_among(line, lines)) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

}  // namespace

bool Build::is_allowed(const settings::Settings& settings, const std::string& project,
                       const os::Environment& variables) {
    return !settings.no_repair && (settings.repair || variables.contains("PYEXT_FROM_SDIST") ||
                                   os::is_file(path::join(project, "PKG-INFO")));
}

Build::Build(const settings::Settings& settings, Surroundings surroundings, std::string_view retry)
    : surroundings_(std::move(surroundings)),
      is_allowed_(is_allowed(settings, surroundings_.project, surroundings_.variables)),
      is_forced_(is_allowed_ && settings.repair) {
    Attempt::State state = Attempt::State::decode(retry).value_or(Attempt::State{});
    announced_ = announcements(state.applied);
    if (is_allowed_) {
        const auto cache = settings.no_cache ? std::nullopt : settings.cache_directory();
        memory_.emplace(cache.value_or(""), surroundings_.project,
                        surroundings_.python_abi + (is_forced_ ? " forced" : ""));
        if (retry.empty()) {
            state.applied = memory_->recall(surroundings_.import_path, surroundings_.variables);
        }
        const std::vector<Applied> foreseen = memory_->foreseen();
        // Before a front end has installed them, they are an earlier build's.
        const bool is_ours =
            surroundings_.is_isolated && are_installed(foreseen, surroundings_.import_path);
        // The try that asked for this environment has said why.
        if (!os::value_in(surroundings_.variables, "PYEXT_ISOLATED_RESTART").empty()) {
            extend(announced_, announcements(foreseen));
        }
        for (const Applied& repair : is_ours ? foreseen : std::vector<Applied>()) {
            if (repair.flags != spare_mark) {
                add_once(state.applied, repair);
            } else if (std::ranges::count(state.applied, repair.subject, &Applied::subject) == 0) {
                hidden_.push_back(repair.subject);
            }
        }
    }
    state.python = surroundings_.python;
    state.start_ns = os::file_clock_ns();
    state.first_start_ns = retry.empty() ? state.start_ns : state.first_start_ns;
    state.journal = path::absolute(
        path::join(os::system_temporary_directory(), ".pyext-clues-" + os::random_name()));
    attempt_ = std::make_unique<Attempt>(std::move(state), Attempt::Role::owner);
}

Strings Build::take_announcements() {
    Strings lines = announcements(attempt_->state().applied);
    std::erase_if(lines, [&](const std::string& line) { return text::is_among(line, announced_); });
    extend(announced_, lines);
    return lines;
}

bool Build::wants_retry_for_module() {
    return is_forced_ && attempt_->state().number + 1 < most_attempts &&
           !repairs_for_modules(attempt_->gather(), attempt_->state().applied).empty();
}

void Build::foresee(const Strings& requirements, bool are_needed) {
    std::vector<Applied> repairs = are_needed ? attempt_->state().applied : std::vector<Applied>();
    for (const std::string& name : requirements) {
        add_once(repairs, {"requirement", name, std::string(are_needed ? "" : spare_mark)});
        if (are_needed && name == "Cython" && was_written_for_old_cython(surroundings_.project)) {
            add_once(repairs, {"cython-0.29"});
        }
    }
    if (memory_) {
        memory_->set_foreseen(repairs);
    }
}

Verdict Build::after_success() {
    if (wants_retry_for_module()) {
        return go_on_with(repairs_for_modules(attempt_->gather(), attempt_->state().applied));
    }
    const std::vector<Clue> clues = attempt_->gather();
    std::vector<Applied> applied = attempt_->state().applied;
    Verdict verdict{.notes = take_announcements()};
    extend(verdict.notes,
           offers_of(repairs_for_modules(clues, applied),
                     "an optional module was left out because {}; --repair builds it ({})"));
    if (memory_) {
        memory_->remember(applied, surroundings_.import_path, surroundings_.variables);
    }
    return verdict;
}

Verdict Build::go_on_with(std::vector<Applied> repairs) {
    Attempt::State next = attempt_->state();
    Verdict verdict{.notes = take_announcements()};
    for (const Applied& repair : repairs) {
        if (is_requirement(repair) && !text::is_among(repair.subject, hidden_)) {
            verdict.requirements.push_back(repair.subject);
        }
    }
    // The others may be enough, and what is missing may have been optional.
    if (verdict.requirements.size() < repairs.size()) {
        std::erase_if(repairs, [&](const Applied& repair) {
            return is_requirement(repair) && text::is_among(repair.subject, verdict.requirements);
        });
        verdict.requirements.clear();
        extend(verdict.notes, announcements(repairs));
        next.applied.insert(next.applied.end(), repairs.begin(), repairs.end());
        ++next.number;
        verdict.retry = next.encode();
        if (os::exists(path::join(surroundings_.project, "PKG-INFO"))) {
            remove_new_folders(surroundings_.project, next.start_ns);
        }
        // make would take them for up to date, though every C source is to get a flag.
        if (next.has(make_compiles) && std::ranges::any_of(repairs, is_of_link)) {
            remove_new_objects(surroundings_.project, next.first_start_ns);
        }
    } else if (memory_) {
        memory_->remember(next.applied, surroundings_.import_path, surroundings_.variables);
    }
    return verdict;
}

Verdict Build::conclude(bool has_failed) {
    if (!has_failed) {
        return after_success();
    }
    const std::vector<Clue> clues = attempt_->gather();
    const Attempt::State state = attempt_->state();
    const Diagnosis diagnosis = diagnose(clues, state.applied, surroundings_.project, state.python);
    if (diagnosis.repairs.empty() || state.number + 1 >= most_attempts) {
        Verdict verdict{.notes = take_announcements(),
                        .closing = diagnosis.dead_end,
                        .dead_end = diagnosis.dead_end};
        if (verdict.closing.empty() && !state.applied.empty()) {
            verdict.closing = {"no repair helps", last_error_of(clues)};
            if (state.has("cython-names") &&
                std::ranges::count(clues, Clue::Kind::cython, &Clue::kind) != 0) {
                verdict.closing.push_back(fmt::format(
                    "If it needs Cython 0.29, the newest Python on which it can build is 3.{}.",
                    newest_python_for_cython("0.29.37")));
            }
        }
        return verdict;
    }
    if (is_allowed_) {
        return go_on_with(diagnosis.repairs);
    }
    if (!diagnosis.is_certain) {
        return {};
    }
    return {.closing =
                offers_of(diagnosis.repairs,
                          "hint: this fails because {}; --repair (or PYEXT_REPAIR=1) applies the "
                          "repair {}"),
            .offered = diagnosis.repairs};
}

}  // namespace pyext::repair
