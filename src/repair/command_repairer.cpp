#include "repair/command_repairer.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/folder_lock.hpp"
#include "os/path.hpp"
#include "repair/c_api.hpp"
#include "repair/compat_headers.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnostics.hpp"
#include "repair/english.hpp"
#include "repair/old_cython.hpp"
#include "repair/output_review.hpp"
#include "repair/source_edits.hpp"
#include "repair/undeclared.hpp"

namespace pyext::repair {
namespace {

constexpr std::size_t most_error_bytes = 4U << 20U;

constexpr std::ptrdiff_t most_repairs_of_a_source = 8;

/// A linker does not say whether it is a variable or a function that it has twice, so the repairs
/// take turns.
std::vector<Applied> next_repair_of_link(std::string_view errors,
                                         const std::vector<Applied>& applied) {
    for (const Repair& repair : table()) {
        if (repair.trigger == Trigger::link && repair.is_shown_by(errors) &&
            !has(applied, repair.id)) {
            return {{repair.id}};
        }
    }
    return {};
}

/// The headers that would bring some of `removals` back, each once.
std::vector<Applied> next_headers(const std::vector<ApiRemoval>& removals,
                                  const std::vector<Applied>& applied) {
    std::vector<Applied> next;
    for (const ApiRemoval& removal : removals) {
        if (removal.repair && !has(next, *removal.repair) && !has(applied, *removal.repair) &&
            !(removal.repair == Id::c_api && restores_c_api(applied))) {
            next.push_back(removal.as_repair());
        }
    }
    return next;
}

/// One of compat/c_api's headers has stopped the compile, and says why.
std::optional<Cause> refusal_by_header(std::string_view errors) {
    for (const Diagnostic& each : read_diagnostics(errors)) {
        const auto [before, reason, is_found] = text::partition(each.message, "pyext: it ");
        if (each.is_error && is_found) {
            const std::string why = "it " + std::string(text::strip(reason, "\""));
            const auto python =
                text::to_integer(text::partition(why, "ended with Python 3.").after);
            // The last note leads out of the header's macro.
            const Strings expansions = text::split(each.details, ": note: in expansion of macro");
            const std::string_view use =
                expansions.size() > 1 ? text::rpartition(expansions.end()[-2], "\n").after : "";
            return Cause{
                use.empty() ? each.place() : std::string(text::rpartition(use, ":").before), why,
                static_cast<int>(python.value_or(1)) - 1};
        }
    }
    return std::nullopt;
}

bool has_edited_file(std::string_view errors) {
    std::set<std::string> files;
    return std::ranges::any_of(read_diagnostics(errors), [&](const Diagnostic& each) {
        return each.is_error && files.insert(each.file).second && is_edited(each.file);
    });
}

}  // namespace

CommandRepairer::CommandRepairer(ipc::Record attempt, std::string package_folder)
    : attempt_(std::move(attempt)),
      package_folder_(std::move(package_folder)),
      applied_(from_fields(attempt_.repairs)) {}

std::vector<Applied> CommandRepairer::applied() const {
    const std::scoped_lock lock(lock_);
    return applied_;
}

bool CommandRepairer::is_probe(const Strings& argv, bool is_for_module) const {
    const auto source = compiled_source(argv);
    const bool is_new = source && os::birth_time_ns(*source).value_or(0) > attempt_.start_ns;
    return is_like_a_probe(argv) || (!is_for_module && (source ? is_new : !linked_module(argv)));
}

Strings CommandRepairer::prepare(const Strings& argv, bool is_for_module) const {
    const std::scoped_lock lock(lock_);
    Strings prepared = with_repairs(argv, applied_);
    if (applied_.empty() || is_probe(argv, is_for_module)) {
        return prepared;
    }
    const std::string source = path::real(compiled_source(argv).value_or("/"));
    const std::string root = editable_folder(attempt_);
    if (has(applied_, Id::cython_c) && !root.empty() && path::is_within(source, root) &&
        is_old_cython_output(source) && !is_edited(source)) {
        save_edited(source, patched_cython_output(os::read_file(source), attempt_.python));
    }
    return with_compat_headers(std::move(prepared), applied_, package_folder_);
}

/// Only once a compile has been seen to end the build. Until then the script may have a fallback,
/// and a build that succeeds must not change.
bool CommandRepairer::may_repair_at_once(const std::string& source, bool is_for_module) const {
    return std::ranges::any_of(applied_, [&](const Applied& earlier) {
        const bool is_of_compile = earlier.row().trigger == Trigger::compile;
        const Action::Kind kind = earlier.row().action.kind;
        return is_for_module
                   ? is_of_compile || earlier.id == Id::stale_cython ||
                         earlier.id == Id::make_compiles || kind == Action::Kind::add_headers ||
                         kind == Action::Kind::edit_sources
                   : is_of_compile && path::dirname(earlier.subject) == path::dirname(source);
    });
}

void CommandRepairer::apply_at_once(const Applied& repair) {
    if (add_once(applied_, repair)) {
        Evidence{.kind = Evidence::Kind::repaired, .repairs = {repair}}.add_to(attempt_.journal);
    }
}

void CommandRepairer::note_cause(const Cause& cause) const {
    Evidence{.kind = Evidence::Kind::beyond_repair,
             .text = text::join(cause.lines(attempt_.python), "\n")}
        .add_to(attempt_.journal);
}

/// Whether the compile of `source` is worth running again. Compiles below make edit shared headers
/// from processes of their own.
bool CommandRepairer::edit_at_once(const std::string& source, std::string_view errors) {
    const std::string root = editable_folder(attempt_);
    if (root.empty() || !may_repair_at_once(source, true)) {
        return false;
    }
    os::FolderLock turn(root);
    while (!turn.try_lock()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    const auto edited = edits_for(errors, attempt_.python, root);
    for (const auto& [file, code] : edited) {
        save_edited(file, code);
        apply_at_once({Id::c_edits});
    }
    return !edited.empty() || (!is_old_cython_output(source) && has_edited_file(errors) &&
                               retried_.emplace(errors).second);
}

CommandRepairer::Answer CommandRepairer::answer_with_flags(const Applied& repair,
                                                           bool is_for_module) {
    if (std::ranges::count(applied_, repair.subject, &Applied::subject) >=
        most_repairs_of_a_source) {
        return {};
    }
    if (!may_repair_at_once(repair.subject, is_for_module)) {
        return {.repairs = {repair}};
    }
    apply_at_once(repair);
    return {.is_repaired = true};
}

CommandRepairer::Answer CommandRepairer::answer_compile(const Strings& argv,
                                                        const std::string& source,
                                                        std::string_view errors,
                                                        bool is_for_module) {
    const int python = attempt_.python;
    const std::vector<ApiRemoval> removals = removals_behind(errors, python);
    const auto next = next_compile_repair(argv, errors, applied_, attempt_.user_flags);
    if (!has(applied_, Id::limited_api) && Applied{Id::limited_api}.row().is_shown_by(errors)) {
        return {.repairs = {{Id::limited_api}}};
    }
    // Newer C would lack a system's header too.
    const bool is_old_cython = is_old_cython_output(source) && !missing_system_package(errors);
    // As shipped first: only that is sure to keep the meaning of the code.
    const bool is_outdated =
        is_old_cython && (std::ranges::any_of(removals, &ApiRemoval::python) ||
                          newest_python_for_cython(cython_version_of(source).value()) < python);
    if (is_outdated && !has(applied_, Id::cython_c)) {
        std::vector<Applied> repairs = next_headers(removals, {{Id::cython_c}});
        repairs.insert(repairs.begin(), {Id::cython_c});
        return {.repairs = repairs};
    }
    std::optional<Cause> cause = refusal_by_header(errors);
    if (!cause && std::ranges::all_of(
                      removals, [](const ApiRemoval& each) { return each.repair.has_value(); })) {
        std::vector<Applied> repairs = next_headers(removals, applied_);
        if (repairs.empty() && edit_at_once(source, errors)) {
            return {.is_repaired = true};
        }
        if (!has(applied_, Id::c_edits) &&
            !edits_for(errors, python, path::real(attempt_.project)).empty()) {
            repairs.push_back({Id::c_edits});
        }
        if (!repairs.empty()) {
            return {.repairs = repairs};
        }
    }
    // Lenient flags would hide either fault until the import, or for good.
    if (!cause && next && next->id != Id::cython_macros && removals.empty()) {
        cause = value_cut_by(argv, errors, attempt_.project);
    }
    if (next && !cause && (removals.empty() || next->id == Id::cython_macros)) {
        return answer_with_flags(*next, is_for_module);
    }
    if (is_old_cython && !has(applied_, Id::stale_cython) &&
        read_cython_origin(source).value().is_replaceable(python)) {
        return {.repairs = {{Id::stale_cython}}};
    }
    return {.cause = cause ? cause : cause_of_compile(source, errors, python)};
}

bool CommandRepairer::repairs(const Strings& argv, std::string_view errors, bool is_for_module) {
    using Kind = Evidence::Kind;
    const std::scoped_lock lock(lock_);
    if (is_probe(argv, is_for_module)) {
        return false;
    }
    const std::string english = errors_in_english(argv, errors);
    // A runaway compiler's first errors are as telling as all of them.
    errors = std::string_view(english).substr(0, most_error_bytes);
    const auto source = compiled_source(argv);
    Evidence failure{.kind = is_for_module ? Kind::command : Kind::stray,
                     .subject = source.value_or(""),
                     .text = plain_text(errors)};
    Answer answer;
    if (source) {
        answer = answer_compile(argv, *source, errors, is_for_module);
    } else if (const auto next = next_compile_repair(argv, errors, applied_, attempt_.user_flags)) {
        answer = answer_with_flags(*next, is_for_module);
    }
    if (answer.is_repaired) {
        return true;
    }
    failure.repairs = answer.repairs.empty() && !answer.cause
                          ? next_repair_of_link(failure.text, applied_)
                          : answer.repairs;
    failure.add_to(attempt_.journal);
    if (answer.cause) {
        note_cause(*answer.cause);
    }
    return false;
}

CommandRepairer::Reviewed CommandRepairer::review(const Strings& argv) {
    if (!attempt_.may_repair) {
        return {};
    }
    const Review found = review_output(argv, attempt_, applied());
    if (found.cause) {
        const std::string why = text::printable(found.cause->place + ": " + found.cause->reason);
        Evidence{Evidence::Kind::command, compiled_source(argv).value_or(""), why}.add_to(
            attempt_.journal);
        note_cause(*found.cause);
        return {.refusal = why};
    }
    if (found.repair) {
        const std::scoped_lock lock(lock_);
        apply_at_once(*found.repair);
        return {.is_repaired = true};
    }
    if (found.errors.empty()) {
        return {};
    }
    if (repairs(argv, found.errors, true)) {
        return {.is_repaired = true};
    }
    const ApiRemoval removal = removals_behind(found.errors, attempt_.python).at(0);
    return {.refusal = text::printable(compiled_source(argv).value_or("") + " " + removal.use +
                                       ", which " + removal.release() + " does not declare")};
}

}  // namespace pyext::repair
