#include "repair/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/log.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnosis.hpp"

namespace pyext::repair {
namespace {

Strings offers_of(const std::vector<Applied>& repairs, std::string_view form) {
    Strings lines;
    for (const Applied& repair : repairs) {
        // For a missing requirement there is a hint already.
        std::string line = fmt::format(fmt::runtime(form), repair.cause(), repair.row().name);
        if (repair.id != Id::requirement && !text::is_among(line, lines)) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

Verdict after_success(const std::vector<Evidence>& evidence, const std::vector<Applied>& applied,
                      const Policy& policy) {
    std::vector<Applied> possible = repairs_for_modules(evidence, applied);
    if (policy.is_forced && !policy.is_last_attempt) {
        return {.next = std::move(possible)};
    }
    return {.notes = offers_of(
                possible, "an optional module was left out because {}; --repair builds it ({})")};
}

Verdict when_nothing_helps(const std::vector<Evidence>& evidence,
                           const std::vector<Applied>& applied, const Diagnosis& diagnosis) {
    if (!diagnosis.cause.empty() || applied.empty()) {
        return {.closing = diagnosis.cause, .is_beyond_repair = true};
    }
    Verdict verdict{.closing = {"no repair helps", last_error_of(evidence)}};
    if (has(applied, Id::cython_names) &&
        std::ranges::count(evidence, Evidence::Kind::cython, &Evidence::kind) != 0) {
        verdict.closing.push_back(
            fmt::format("If it needs Cython 0.29, the newest Python on which it can build is 3.{}.",
                        newest_python_for_cython("0.29.37")));
    }
    return verdict;
}

}  // namespace

Verdict judge(bool has_failed, const std::vector<Evidence>& evidence,
              const std::vector<Applied>& applied, const Policy& policy) {
    if (!has_failed) {
        return after_success(evidence, applied, policy);
    }
    const Diagnosis diagnosis = diagnose(evidence, applied, policy.python);
    if (diagnosis.repairs.empty() || policy.is_last_attempt) {
        return when_nothing_helps(evidence, applied, diagnosis);
    }
    if (policy.may_repair) {
        return {.next = diagnosis.repairs};
    }
    if (!diagnosis.is_certain) {
        return {};
    }
    return {.offered = diagnosis.repairs,
            .closing =
                offers_of(diagnosis.repairs,
                          "hint: this fails because {}; --repair (or PYEXT_REPAIR=1) applies the "
                          "repair {}")};
}

void say_closing(const Strings& lines) {
    if (!lines.empty() && lines.front().starts_with("hint: ")) {
        log::write(log::Level::error, text::join(lines, "\n"));
    } else if (!lines.empty()) {
        log::write(log::Level::error, "pyext: error: " + text::join(lines, "\n  "));
    }
}

}  // namespace pyext::repair
