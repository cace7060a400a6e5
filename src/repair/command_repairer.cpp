#include "repair/command_repairer.hpp"

#include <algorithm>

#include "os/file_system.hpp"
#include "os/path.hpp"
#include "repair/causes.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnostics.hpp"
#include "repair/english.hpp"

namespace pyext::repair {
namespace {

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

}  // namespace

CommandRepairer::CommandRepairer(const ipc::Record& attempt)
    : journal_(attempt.journal),
      python_(attempt.python),
      start_ns_(attempt.start_ns),
      applied_(from_fields(attempt.repairs)) {}

std::vector<Applied> CommandRepairer::applied() const {
    const std::scoped_lock lock(lock_);
    return applied_;
}

Strings CommandRepairer::prepare(const Strings& argv) const {
    const std::scoped_lock lock(lock_);
    return with_repairs(argv, applied_);
}

/// Only once a compile has been seen to end the build. Until then the script may have a fallback,
/// and a build that succeeds must not change.
bool CommandRepairer::may_repair_at_once(const std::string& source, bool is_for_module) const {
    return std::ranges::any_of(applied_, [&](const Applied& earlier) {
        const bool is_of_compile = earlier.row().trigger == Trigger::compile;
        return is_for_module
                   ? is_of_compile || earlier.id == Id::stale_cython ||
                         earlier.id == Id::make_compiles
                   : is_of_compile && path::dirname(earlier.subject) == path::dirname(source);
    });
}

bool CommandRepairer::repairs(const Strings& argv, std::string_view errors, bool is_for_module) {
    using Kind = Evidence::Kind;
    const std::scoped_lock lock(lock_);
    const auto source = compiled_source(argv);
    const bool is_new = source && os::birth_time_ns(*source).value_or(0) > start_ns_;
    if (is_like_a_probe(argv) || (!is_for_module && (source ? is_new : !linked_module(argv)))) {
        return false;
    }
    const std::string english = errors_in_english(argv, errors);
    errors = english;
    Evidence failure{.kind = is_for_module ? Kind::command : Kind::stray,
                     .subject = source.value_or(""),
                     .text = plain_text(errors)};
    auto next = next_compile_repair(argv, errors, applied_);
    const auto origin = source ? read_cython_origin(*source) : std::nullopt;
    if (origin && origin->is_replaceable(python_) &&
        (!next || newest_python_for_cython(origin->version) < python_) &&
        !has(applied_, Id::stale_cython)) {
        failure.repairs = {{Id::stale_cython}};
    } else if (!next) {
        failure.repairs = next_repair_of_link(failure.text, applied_);
    }
    const auto cause = source && failure.repairs.empty() && (!next || next->id != Id::cython_macros)
                           ? cause_of_compile(*source, errors, python_)
                           : std::nullopt;
    if (next && !cause && failure.repairs.empty() &&
        std::ranges::count(applied_, next->subject, &Applied::subject) < most_repairs_of_a_source) {
        if (may_repair_at_once(next->subject, is_for_module)) {
            applied_.push_back(*next);
            Evidence{.kind = Kind::repaired, .repairs = {*next}}.add_to(journal_);
            return true;
        }
        failure.repairs = {*next};
    }
    failure.add_to(journal_);
    if (cause) {
        Evidence{.kind = Kind::beyond_repair, .text = text::join(cause->lines(python_), "\n")}
            .add_to(journal_);
    }
    return false;
}

}  // namespace pyext::repair
