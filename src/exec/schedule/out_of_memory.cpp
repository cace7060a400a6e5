#include "exec/schedule/out_of_memory.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "exec/progress/report_formats.hpp"
#include "os/log.hpp"

namespace pyext::exec {
namespace {

/// How drivers report that a part of theirs was killed.
constexpr auto kill_reports = std::to_array<std::string_view>({
    "Killed signal terminated program",
    "internal compiler error: Killed",
    "terminated with signal 9",
    "died due to signal 9",
    "unable to execute command: Killed",
});

/// How the tools say that an allocation failed, in lower case.
constexpr auto allocation_reports = std::to_array<std::string_view>({
    "out of memory",              // GCC, Clang, gold, lld, nvcc's front end
    "memory exhausted",           // GCC's collector, GNU as and ld
    "cannot allocate memory",     // ENOMEM, from any of them
    "memory allocation failure",  // ptxas, nvlink
    "instance of 'std::bad_alloc'",
    "exception of type std::bad_alloc",
});

/// A source may have the same words, and a diagnostic shows it, indented or in quotes.
bool may_cite_source(std::string_view line) {
    const auto follows_position = [&](std::string_view severity) {
        const auto [place, rest, found] = text::partition(line, severity);
        return found && !place.empty() && (text::is_digit(place.back()) || place.back() == ')');
    };
    return line.starts_with(' ') || line.starts_with('\t') || text::contains(line, "\"") ||
           std::ranges::any_of(std::array{": error", ": warning", ": note"}, follows_position);
}

bool reports_failed_allocation(std::string_view messages) {
    const auto has_report = [](std::string_view piece) {
        return std::ranges::any_of(allocation_reports, [&](std::string_view report) {
            return text::contains(piece, report);
        });
    };
    const std::string plain = text::lower(without_colours(messages));
    return has_report(plain) &&
           std::ranges::any_of(text::splitlines(plain), [&](const std::string& line) {
               return has_report(line) && !may_cite_source(line);
           });
}

}  // namespace

bool was_killed(const ProcessResult& ended) {
    constexpr int shell_signal_base = 128;
    return ended.status == -SIGKILL || ended.status == shell_signal_base + SIGKILL ||
           (ended.status != 0 && std::ranges::any_of(kill_reports, [&](std::string_view report) {
                return text::contains(ended.errors, report);
            }));
}

bool lacked_memory(const ProcessResult& ended) {
    return was_killed(ended) || (ended.status != 0 && (reports_failed_allocation(ended.errors) ||
                                                       reports_failed_allocation(ended.output)));
}

ProcessResult retry_if_out_of_memory(Pool& pool, Pool::Slot& slot, const std::string& label,
                                     Cancel& cancel,
                                     const std::function<ProcessResult()>& attempt) {
    ProcessResult ended = attempt();
    if (!lacked_memory(ended) || !slot.had_company()) {
        return ended;
    }
    log::warning(
        text::quoted(label) +
        (was_killed(ended) ? " was killed, probably for lack of memory" : " ran out of memory") +
        "; trying again with fewer jobs");
    pool.back_off();
    slot.take_alone(cancel);
    return attempt();
}

}  // namespace pyext::exec
