#include "repair/attempt.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/cython_output.hpp"
#include "repair/dead_ends.hpp"
#include "repair/diagnostics.hpp"
#include "repair/make_compiles.hpp"

namespace pyext::repair {
namespace {

constexpr std::size_t longest_clue = 200'000;
constexpr std::ptrdiff_t most_repairs_of_a_source = 8;

/// A linker does not say whether it is a variable or a function that it has twice, so the repairs
/// take turns.
std::vector<Applied> next_repair_of_link(std::string_view errors,
                                         const std::vector<Applied>& applied) {
    for (const Repair& repair : table()) {
        if (repair.evidence == Evidence::link && repair.is_shown_by(errors) &&
            std::ranges::count(applied, repair.name, &Applied::name) == 0) {
            return {{std::string(repair.name)}};
        }
    }
    return {};
}

}  // namespace

bool Attempt::State::has(std::string_view repair) const {
    return std::ranges::count(applied, repair, &Applied::name) != 0;
}

std::string Attempt::State::encode() const {
    return encode_clue(
        {.kind = Clue::Kind::repaired,
         .subject = journal,
         .text = fmt::format("{} {} {} {}", python, number, start_ns, first_start_ns),
         .repairs = applied});
}

std::optional<Attempt::State> Attempt::State::decode(std::string_view value) {
    const std::vector<Clue> clues = decode_clues(value);
    const Strings words = clues.size() == 1 ? text::split(clues[0].text) : Strings();
    if (words.size() != 4) {
        return std::nullopt;
    }
    const auto number_at = [&](std::size_t at) { return text::to_integer(words[at]).value_or(0); };
    return State{static_cast<int>(number_at(0)),
                 static_cast<int>(number_at(1)),
                 number_at(2),
                 number_at(3),
                 clues[0].subject,
                 clues[0].repairs};
}

std::unique_ptr<Attempt> Attempt::join(const os::Environment& variables) {
    auto state = State::decode(os::value_in(variables, variable));
    return state ? std::make_unique<Attempt>(std::move(*state), Role::child) : nullptr;
}

Attempt::Attempt(State state, Role role)
    : state_(std::move(state)), owner_(role == Role::owner ? ::getpid() : 0) {}

Attempt::State Attempt::state() const {
    const std::scoped_lock lock(lock_);
    return state_;
}

void Attempt::note(Clue clue) {
    const std::scoped_lock lock(lock_);
    note_locked(std::move(clue));
}

void Attempt::note_locked(Clue clue) {
    clue.text.resize(std::min(clue.text.size(), longest_clue));
    if (owner_ == ::getpid()) {
        clues_.push_back(std::move(clue));
        return;
    }
    const os::Descriptor file(::open(state_.journal.c_str(),
                                     O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
    os::write_fully(file.get(), encode_clue(clue));
}

std::vector<Clue> Attempt::gather() {
    const std::scoped_lock lock(lock_);
    std::vector<Clue> below = decode_clues(os::read_regular_file(state_.journal));
    ::unlink(state_.journal.c_str());
    for (const Clue& clue : below) {
        for (const Applied& repair : clue.repairs) {
            if (clue.kind == Clue::Kind::repaired &&
                std::ranges::find(state_.applied, repair) == state_.applied.end()) {
                state_.applied.push_back(repair);
            }
        }
    }
    clues_.insert(clues_.begin(), below.begin(), below.end());
    return clues_;
}

Strings Attempt::prepare(const Strings& argv) const {
    const std::scoped_lock lock(lock_);
    return with_repairs(argv, state_.applied);
}

/// Only once a compile has been seen to end the build. Until then the script may have a fallback,
/// and a build that succeeds must not change.
bool Attempt::may_mend_at_once(const std::string& source, bool is_for_module) const {
    return std::ranges::any_of(state_.applied, [&](const Applied& earlier) {
        const bool is_of_compile = find(earlier.name)->evidence == Evidence::compile;
        return is_for_module
                   ? is_of_compile || earlier.name == "stale-cython" ||
                         earlier.name == make_compiles
                   : is_of_compile && path::dirname(earlier.subject) == path::dirname(source);
    });
}

bool Attempt::mend(const Strings& argv, std::string_view errors, bool is_for_module) {
    const std::scoped_lock lock(lock_);
    std::vector<Applied>& applied = state_.applied;
    const auto source = compiled_source(argv);
    const bool is_new = source && os::birth_time_ns(*source).value_or(0) >= state_.start_ns;
    if (is_like_a_probe(argv) || (!is_for_module && (source ? is_new : !linked_module(argv)))) {
        return false;
    }
    Clue clue{.kind = is_for_module ? Clue::Kind::command : Clue::Kind::stray,
              .subject = source.value_or(""),
              .text = plain_text(errors)};
    auto next = next_compile_repair(argv, errors, applied);
    const auto origin = source ? read_cython_origin(*source) : std::nullopt;
    if (origin && origin->is_replaceable(state_.python) &&
        (!next || newest_python_for_cython(origin->version) < state_.python) &&
        !state_.has("stale-cython")) {
        clue.repairs = {{"stale-cython"}};
    } else if (!next) {
        clue.repairs = next_repair_of_link(clue.text, applied);
    }
    const auto dead_end = source && clue.repairs.empty() && (!next || next->name != "cython-macros")
                              ? dead_end_of_compile(*source, errors, state_.python)
                              : std::nullopt;
    if (next && !dead_end && clue.repairs.empty() &&
        std::ranges::count(applied, next->subject, &Applied::subject) < most_repairs_of_a_source) {
        if (may_mend_at_once(next->subject, is_for_module)) {
            applied.push_back(*next);
            note_locked({.kind = Clue::Kind::repaired, .repairs = {*next}});
            return true;
        }
        clue.repairs = {*next};
    }
    note_locked(std::move(clue));
    if (dead_end) {
        note_locked({.kind = Clue::Kind::dead_end,
                     .text = text::join(dead_end->lines(state_.python), "\n")});
    }
    return false;
}

Strings announcements(const std::vector<Applied>& repairs) {
    Strings lines;
    for (const Applied& repair : repairs) {
        if (std::string line = repair.message(); !text::is_among(line, lines)) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

}  // namespace pyext::repair
