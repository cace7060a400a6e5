#include "repair/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/log.hpp"
#include "repair/causes.hpp"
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

Strings texts_of(const std::vector<Evidence>& evidence, Evidence::Kind kind) {
    Strings texts;
    for (const Evidence& seen : evidence) {
        if (seen.kind == kind && !text::is_among(seen.text, texts)) {
            texts.push_back(seen.text);
        }
    }
    return texts;
}

Verdict after_success(const std::vector<Evidence>& evidence, const std::vector<Applied>& applied,
                      const Policy& policy) {
    Verdict verdict{.notes = texts_of(evidence, Evidence::Kind::note)};
    if (!policy.may_repair) {
        extend(verdict.notes,
               offers_of(repairs_for_modules(evidence, applied),
                         "an optional module was left out because {}; --repair builds it ({})"));
    }
    return verdict;
}

/// The script has got as far as a wheel, so what it has caught on the way explains nothing.
Diagnosis diagnose_checks(const std::vector<Evidence>& evidence,
                          const std::vector<Applied>& applied) {
    const Strings refusals = texts_of(evidence, Evidence::Kind::refused);
    return {.repairs = repairs_for_modules(evidence, applied),
            .cause = refusals.empty() ? Strings() : text::split(refusals.front(), "\n")};
}

Verdict when_nothing_helps(const std::vector<Evidence>& evidence,
                           const std::vector<Applied>& applied, const Diagnosis& diagnosis,
                           const Policy& policy) {
    Verdict verdict{.closing = diagnosis.cause, .is_beyond_repair = true};
    if (diagnosis.cause.empty() && !applied.empty()) {
        verdict = {.closing = {"no repair helps", last_error_of(evidence)}};
    }
    extend(verdict.closing, texts_of(evidence, Evidence::Kind::suspect));
    if (policy.may_repair && !verdict.closing.empty() &&
        verdict.closing.front() != lacks_a_system_package) {
        verdict.closing.push_back(
            fmt::format("hint: to find a release that works, run: pyext port -r FILE --python 3.{}",
                        policy.python));
    }
    return verdict;
}

}  // namespace

Strings losses_in(const std::vector<Evidence>& evidence) {
    const Strings lists = texts_of(evidence, Evidence::Kind::lost);
    return lists.empty() ? lists : text::split(lists.front(), "\n");
}

Verdict judge(bool has_failed, const std::vector<Evidence>& evidence,
              const std::vector<Applied>& applied, const Policy& policy) {
    if (!has_failed) {
        return after_success(evidence, applied, policy);
    }
    const bool is_of_checks =
        !losses_in(evidence).empty() || !texts_of(evidence, Evidence::Kind::refused).empty();
    const Diagnosis diagnosis = is_of_checks ? diagnose_checks(evidence, applied)
                                             : diagnose(evidence, applied, policy.python);
    if (diagnosis.repairs.empty() || policy.is_last_attempt) {
        return when_nothing_helps(evidence, applied, diagnosis, policy);
    }
    if (policy.may_repair) {
        return {.next = diagnosis.repairs};
    }
    if (!diagnosis.is_certain) {
        return {};
    }
    Verdict verdict{.offered = diagnosis.repairs, .closing = diagnosis.cause};
    extend(verdict.closing,
           offers_of(diagnosis.repairs,
                     "hint: this fails because {}; --repair (or PYEXT_REPAIR=1) applies the "
                     "repair {}"));
    return verdict;
}

void say_closing(const Strings& lines) {
    if (!lines.empty() && lines.front().starts_with("hint: ")) {
        log::write(log::Level::error, text::join(lines, "\n"));
    } else if (!lines.empty()) {
        log::write(log::Level::error, "pyext: error: " + text::join(lines, "\n  "));
    }
}

}  // namespace pyext::repair
