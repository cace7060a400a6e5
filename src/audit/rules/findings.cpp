#include "audit/rules/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/words.hpp"
#include "os/sha256.hpp"

namespace pyext::audit {
namespace {

/// A line that walks a folder would otherwise fill the report.
constexpr std::size_t most_on_one_line = 25;

bool confirms(const Finding& observed, const Finding& read) {
    if (observed.rule->family() != read.rule->family() || !read.place.covers(observed.place)) {
        return false;
    }
    // A line can hold several of these, of which only some ran.
    const bool is_exact = is_listed(read.rule->name, "environment/* legacy/*") &&
                          !text::contains(read.subject, unknown_text);
    return is_exact ? observed.subject == read.subject : observed.severity >= read.severity;
}

/// Its subject stands for all of them, so that a baseline notices a change in any.
Finding gathered(std::vector<Finding> findings) {
    os::Sha256 subjects;
    for (const Finding& finding : findings) {
        subjects.update(finding.subject + '\0');
    }
    Finding& all = findings.front();
    all.subject = os::to_hex(subjects.finish());
    all.message += fmt::format(", and {} more of the kind", findings.size() - 1);
    return std::move(all);
}

}  // namespace

std::string abridged(std::string_view text, std::size_t longest) {
    if (text.size() <= longest) {
        return std::string(text);
    }
    while (longest > 0 && (static_cast<unsigned char>(text[longest]) & 0xc0U) == 0x80) {
        --longest;
    }
    return std::string(text.substr(0, longest)).append(unknown_text);
}

void Findings::add(std::string_view rule, const Origin& origin, std::string subject,
                   const std::string& message, const std::string& since) {
    constexpr std::size_t longest_subject = 300;
    const Rule& row = rule_named(rule);
    if (!origin.is_observed() && !row.unobserved) {
        return;
    }
    // setuptools' own bootstrap scripts download it where it is missing, and it never is.
    const bool is_bootstrap = origin.route == Route::reading &&
                              is_listed(rule, "network/* process/unusual") &&
                              is_listed(origin.place.file, "ez_setup.py distribute_setup.py");
    const Severity unobserved =
        is_bootstrap ? Severity::note : row.unobserved.value_or(row.severity);
    subject = steady_(subject);
    if (subject.size() > longest_subject) {
        subject = abridged(subject) + os::to_hex(os::sha256(subject));
    }
    const Place& place = origin.place.file.empty() ? fallback_ : origin.place;
    by_line_[{&row, place.file, place.line, origin.is_observed()}].try_emplace(
        subject, Finding{.rule = &row,
                         .severity = origin.route == Route::reading ? unobserved : row.severity,
                         .place = {place.file, std::max(place.line, 1), place.last_line},
                         .subject = subject,
                         .message = abridged(steady_(message), longest_subject * 2),
                         .is_observed = origin.is_observed(),
                         .since = since});
}

std::vector<Finding> Findings::merged() const {
    std::multimap<std::pair<std::string, int>, const Finding*> observed;
    for (const auto& [line, findings] : by_line_) {
        for (const auto& [subject, finding] : findings) {
            if (finding.is_observed) {
                observed.emplace(std::pair(finding.place.file, finding.place.line), &finding);
            }
        }
    }
    const auto is_confirmed = [&](const Finding& read) {
        const Place& place = read.place;
        return std::any_of(
            observed.lower_bound({place.file, place.line}),
            observed.upper_bound({place.file, std::max(place.line, place.last_line)}),
            [&](const auto& entry) { return confirms(*entry.second, read); });
    };
    std::vector<Finding> all;
    for (const auto& [line, findings] : by_line_) {
        std::vector<Finding> rest;
        std::size_t count = 0;
        for (const auto& [subject, finding] : findings) {
            if (finding.is_observed || !is_confirmed(finding)) {
                (++count < most_on_one_line ? all : rest).push_back(finding);
            }
        }
        if (!rest.empty()) {
            all.push_back(rest.size() == 1 ? rest.front() : gathered(std::move(rest)));
        }
    }
    return all;
}

}  // namespace pyext::audit
