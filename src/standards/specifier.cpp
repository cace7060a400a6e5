#include "standards/specifier.hpp"

#include <set>

#include "standards/scanner.hpp"

namespace pyext::standards {
namespace {

bool is_arbitrary_operand(char c) {
    return std::string_view(" \t\n\v\f\r;)").find(c) == std::string_view::npos;
}

bool shares_prefix(const Version& candidate, const Version& prefix, std::size_t length) {
    for (std::size_t i = 0; i < length; ++i) {
        if (candidate.release_at(i) != prefix.release[i]) {
            return false;
        }
    }
    return candidate.epoch == prefix.epoch;
}

/// "<2" leaves out the pre-releases of 2.
bool is_below(const Version& candidate, const Version& limit) {
    const bool leads_to_limit =
        candidate.is_prerelease() && !limit.is_prerelease() && candidate.base() == limit.base();
    return candidate < limit && !leads_to_limit;
}

/// ">2" leaves out the post-releases and local builds of 2.
bool is_above(const Version& candidate, const Version& limit) {
    const bool is_variant = (candidate.post && !limit.post) || !candidate.local.empty();
    return candidate > limit && !(is_variant && candidate.base() == limit.base());
}

}  // namespace

std::string_view scan_comparison(Scanner& scanner) {
    for (const std::string_view comparison : {"===", "==", "~=", "!=", "<=", ">=", "<", ">"}) {
        if (scanner.take(comparison)) {
            return comparison;
        }
    }
    return {};
}

std::optional<Specifier> Specifier::scan(Scanner& scanner) {
    Scanner ahead = scanner;
    Specifier clause;
    clause.comparison_ = scan_comparison(ahead);
    if (clause.comparison_.empty()) {
        return std::nullopt;
    }
    ahead.skip_whitespace();
    const Scanner operand_start = ahead;
    if (clause.comparison_ == "===") {
        ahead.take_while(is_arbitrary_operand);
    } else {
        auto version = Version::scan(ahead);
        if (!version) {
            return std::nullopt;
        }
        const bool is_equality = clause.comparison_ == "==" || clause.comparison_ == "!=";
        if (!is_equality && !version->local.empty()) {
            return std::nullopt;
        }
        if (clause.comparison_ == "~=" && version->release.size() < 2) {
            return std::nullopt;
        }
        if (is_equality && *version == version->base()) {
            ahead.take(".*");
        }
        clause.version_ = *std::move(version);
    }
    clause.operand_ = ahead.since(operand_start);
    scanner = ahead;
    return clause;
}

std::optional<Specifier> Specifier::try_parse(std::string_view text) {
    Scanner scanner("version specifier", text::strip(text));
    auto clause = scan(scanner);
    return scanner.at_end() ? clause : std::nullopt;
}

Specifier Specifier::parse(std::string_view text) {
    if (auto clause = try_parse(text)) {
        return *std::move(clause);
    }
    reject("version specifier", text,
           "expected a comparison and a version, such as >=1.2, ==1.2.* or ~=1.2");
}

std::string Specifier::key() const {
    if (comparison_ == "===" || has_wildcard()) {
        return str();
    }
    return comparison_ + (comparison_ == "~=" ? version_.str() : version_.key());
}

bool Specifier::equals(const Version& candidate) const {
    if (has_wildcard()) {
        return shares_prefix(candidate, version_, version_.release.size());
    }
    return version_ == (version_.local.empty() ? candidate.public_part() : candidate);
}

bool Specifier::contains(std::string_view candidate) const {
    const auto version = Version::try_parse(candidate);
    if (comparison_ == "===") {
        return text::lower(operand_) == (version ? version->str() : text::lower(candidate));
    }
    if (!version) {
        return false;
    }
    if (comparison_ == "==") {
        return equals(*version);
    }
    if (comparison_ == "!=") {
        return !equals(*version);
    }
    if (comparison_ == "<") {
        return is_below(*version, version_);
    }
    if (comparison_ == ">") {
        return is_above(*version, version_);
    }
    if (comparison_ == "<=") {
        return version->public_part() <= version_;
    }
    if (comparison_ == "~=" && !shares_prefix(*version, version_, version_.release.size() - 1)) {
        return false;
    }
    return version->public_part() >= version_;
}

SpecifierSet SpecifierSet::parse(std::string_view text) {
    SpecifierSet set;
    std::set<std::string> seen;
    for (const std::string& piece : text::split(text, ",")) {
        if (text::strip(piece).empty()) {
            continue;
        }
        auto clause = Specifier::parse(text::strip(piece));
        if (seen.insert(clause.key()).second) {
            set.clauses_.push_back(std::move(clause));
        }
    }
    std::ranges::sort(set.clauses_, {}, &Specifier::str);
    return set;
}

std::string SpecifierSet::str() const {
    std::string text;
    for (const auto& clause : clauses_) {
        text += (text.empty() ? "" : ",") + clause.str();
    }
    return text;
}

bool SpecifierSet::contains(std::string_view candidate) const {
    return std::ranges::all_of(clauses_,
                               [&](const Specifier& clause) { return clause.contains(candidate); });
}

}  // namespace pyext::standards
