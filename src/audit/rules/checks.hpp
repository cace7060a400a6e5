#pragma once

#include <functional>
#include <string>

#include "audit/recording/path_classifier.hpp"
#include "audit/recording/recording.hpp"
#include "audit/rules/findings.hpp"

/// Each function applies the rules of one subject to a finished record.
namespace pyext::audit {

struct Case {
    const Record& record;
    const Territory& territory;
    Findings& findings;

    /// Where the project spells a string that `test` accepts: the nearest such place before `near`,
    /// else the first, else `near` itself. The result counts as observed.
    [[nodiscard]] Origin locate(const std::function<bool(const std::string&)>& test,
                                const Place& near) const;
    [[nodiscard]] Origin locate(const std::string& text, const Place& near) const;
    /// The place of a call that was observed, with its last line if reading has found that.
    [[nodiscard]] Place extent_of(const Fact& call) const;
    /// Whether something of that kind was observed within `place`.
    [[nodiscard]] bool has_seen(Kind kind, const Place& place) const;
    /// Whether a failure to import there would be caught, or the import is a fallback not taken.
    [[nodiscard]] bool is_guarded(const Fact& fact) const;
};

/// Whether `text` has a part that a template engine was meant to fill.
[[nodiscard]] bool has_placeholder(std::string_view text);

/// Reports a read of the variable `name` if that is named like a secret, and says whether it is.
bool judge_secret(const Case& at, const Origin& origin, const std::string& name);

void judge_network(const Case& at);
void judge_processes(const Case& at);
void judge_files(const Case& at);
void judge_environment(const Case& at);
void judge_code(const Case& at);
void judge_legacy(const Case& at);
void judge_imports(const Case& at);
void judge_flags(const Case& at);
void judge_placeholders(const Case& at);
/// Not for an sdist, which has all that it has.
void judge_sdist_contents(const Case& at);

}  // namespace pyext::audit
