#pragma once

#include <functional>
#include <string>

#include "audit/recording/path_classifier.hpp"
#include "audit/recording/recording.hpp"
#include "audit/rules/findings.hpp"

/// Each function applies the rules of one subject to a finished recording.
namespace pyext::audit {

struct CheckContext {
    const Recording& recording;
    const PathClassifier& paths;
    Findings& findings;
    /// The words in the variables that the user has given the build, such as CC and CFLAGS.
    const Strings& users_words;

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
bool check_secret(const CheckContext& at, const Origin& origin, const std::string& name);

void check_network(const CheckContext& at);
void check_processes(const CheckContext& at);
void check_files(const CheckContext& at);
void check_environment(const CheckContext& at);
void check_code(const CheckContext& at);
void check_legacy(const CheckContext& at);
void check_repairs(const CheckContext& at);
void check_requirements(const CheckContext& at);
void check_imports(const CheckContext& at);
void check_flags(const CheckContext& at);
void check_placeholders(const CheckContext& at);
/// Not for an sdist, which has all that it has.
void check_sdist_contents(const CheckContext& at);

}  // namespace pyext::audit
