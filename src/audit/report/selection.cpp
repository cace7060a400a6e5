#include "audit/report/selection.hpp"

#include "os/error.hpp"

namespace pyext::audit {
namespace {

Strings checked_names(const Strings& values) {
    Strings known;
    for (const Rule& rule : rules()) {
        extend(known, {std::string(rule.family()), std::string(rule.name)});
    }
    Strings names;
    for (const std::string& value : values) {
        for (const std::string& piece : text::split(value, ",")) {
            const std::string& name = names.emplace_back(text::strip(piece));
            if (!text::is_among(name, known)) {
                const auto near = text::nearest(name, known);
                throw Error(ErrorKind::usage, "there is no family or rule " + text::quoted(name))
                    .with_hint(near ? "did you mean " + *near + "?" : "see pyext audit --rules");
            }
        }
    }
    return names;
}

bool names(const Strings& list, const Rule& rule) {
    return text::is_among(rule.name, list) || text::is_among(rule.family(), list);
}

}  // namespace

Selection::Selection(const Strings& only, const Strings& ignored)
    : only_(checked_names(only)), ignored_(checked_names(ignored)) {}

void Selection::apply(TargetReport& target) const {
    std::erase_if(target.findings, [&](const Finding& finding) {
        const Rule& rule = *finding.rule;
        // A rule's own name counts for more than its family's.
        const bool is_wanted =
            text::is_among(rule.name, only_) && !text::is_among(rule.name, ignored_);
        return !is_wanted && (names(ignored_, rule) || !(only_.empty() || names(only_, rule)));
    });
}

}  // namespace pyext::audit
