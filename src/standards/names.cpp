#include "standards/names.hpp"

#include <algorithm>

#include "standards/scanner.hpp"
#include "standards/version.hpp"

namespace pyext::standards {
namespace {

bool is_name_separator(char c) { return c == '-' || c == '_' || c == '.'; }

/// Replaces each run of characters that are not kept with one `filler`.
template <typename Predicate>
std::string collapse_runs(std::string_view text, Predicate is_kept, char filler) {
    std::string result;
    bool in_run = false;
    for (const char c : text) {
        if (is_kept(c)) {
            result += c;
        } else if (!in_run) {
            result += filler;
        }
        in_run = !is_kept(c);
    }
    return result;
}

std::optional<Version> parse_punctuated(std::string_view text) {
    const std::string dotted = text::replace(text, " ", ".");
    const auto version = Version::try_parse(dotted);
    return version ? version : Version::try_parse(safe_name(dotted));
}

/// The longest start of `text` that is an epoch and a release.
std::string_view leading_release(std::string_view text) {
    const Scanner start("version", text.substr(0, text.find_first_not_of("0123456789.!")));
    Scanner scanner = start;
    Version::scan(scanner);
    return scanner.since(start);
}

}  // namespace

bool is_name_character(char c) { return text::is_alnum(c) || is_name_separator(c); }

bool is_valid_name(std::string_view name) {
    return !name.empty() && text::is_alnum(name.front()) && text::is_alnum(name.back()) &&
           std::ranges::all_of(name, is_name_character);
}

std::string canonical_name(std::string_view name) {
    return collapse_runs(text::lower(name), [](char c) { return !is_name_separator(c); }, '-');
}

std::string safe_name(std::string_view name) { return collapse_runs(name, is_name_character, '-'); }

std::string safer_name(std::string_view name) {
    return collapse_runs(text::lower(name), text::is_alnum, '_');
}

std::string safe_extra(std::string_view extra) {
    return std::string(text::strip(collapse_runs(text::lower(extra), text::is_alnum, '-'), "-"));
}

std::string collapse_name(std::string_view name, std::string_view kept, char filler) {
    const auto is_kept = [&](char c) {
        return text::is_alnum(c) || kept.find(c) != std::string_view::npos;
    };
    return collapse_runs(name, is_kept, filler);
}

std::string safe_identifier(std::string_view name) {
    std::string identifier = !name.empty() && text::is_digit(name.front()) ? "_" : "";
    for (const char c : name) {
        identifier += is_word(c) ? c : '_';
    }
    return identifier;
}

std::string filename_component(std::string_view text) {
    return std::string(text::strip(text::replace(text, "-", "_"), "_"));
}

std::string safe_version(std::string_view version) {
    const auto parsed = parse_punctuated(version);
    return (parsed ? *parsed : Version::parse(version)).str();
}

std::string best_effort_version(std::string_view version) {
    if (const auto parsed = parse_punctuated(version)) {
        return parsed->str();
    }
    const std::string dotted = text::replace(version, " ", ".");
    const bool has_v = dotted.starts_with('v') || dotted.starts_with('V');
    const auto release = leading_release(std::string_view(dotted).substr(has_v ? 1 : 0));
    // setuptools does not count a leading "v" here, so the label then repeats the release's last
    // digit.
    const std::string label =
        collapse_runs("sanitized." + dotted.substr(release.size()), text::is_alnum, '.');
    return Version::parse(std::string(release.empty() ? "0" : release) + ".dev0+" +
                          std::string(text::strip(label, ".")))
        .str();
}

std::string full_name(std::string_view name, std::string_view version) {
    const auto parsed = Version::try_parse(version);
    return text::replace(canonical_name(name), "-", "_") + "-" +
           (parsed ? parsed->str() : std::string(version));
}

}  // namespace pyext::standards
