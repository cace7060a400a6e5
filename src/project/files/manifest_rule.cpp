#include "project/files/manifest_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/path.hpp"
#include "project/files/logical_lines.hpp"
#include "project/files/wildcard.hpp"

namespace pyext::project {
namespace {

constexpr std::array<RuleAction, 8> rule_actions{{
    {"include", RuleScope::path, true},
    {"exclude", RuleScope::path, false},
    {"global-include", RuleScope::anywhere, true},
    {"global-exclude", RuleScope::anywhere, false},
    {"recursive-include", RuleScope::in_folder, true},
    {"recursive-exclude", RuleScope::in_folder, false},
    {"graft", RuleScope::tree, true},
    {"prune", RuleScope::tree, false},
}};

constexpr std::size_t max_template_rules = 200'000;
constexpr std::size_t max_template_line = std::size_t{8} << 20U;
/// Ready to match, an exclusion's wildcard takes about a hundred times its length in memory.
constexpr std::size_t max_exclusion_bytes = std::size_t{2} << 20U;

/// Each rule has a copy of its folder.
constexpr std::size_t max_folder_bytes = std::size_t{32} << 20U;

void check_template_limit(std::size_t amount, std::size_t limit, std::string_view unit) {
    if (amount > limit) {
        throw Error(ErrorKind::manifest_template,
                    fmt::format("there are more than the limit of {} {}", limit, unit));
    }
}

std::size_t exclusion_bytes(const ManifestRule& rule) {
    const bool is_plain =
        rule.action.scope == RuleScope::path && !Wildcard::has_magic(rule.pattern);
    return rule.action.adds || is_plain ? 0 : rule.folder.size() + rule.pattern.size();
}

void check_rule_arguments(const RuleAction& action, std::size_t count) {
    std::string_view expected;
    if (action.scope == RuleScope::tree && count != 1) {
        expected = "exactly one folder (write a space in its name as ?)";
    } else if (action.scope == RuleScope::in_folder && count < 2) {
        expected = "a folder and then at least one pattern";
    } else if (count == 0) {
        expected = "at least one pattern";
    } else {
        return;
    }
    throw Error(ErrorKind::manifest_template, fmt::format("'{}' takes {}", action.name, expected));
}

struct TemplateReader : ManifestTemplate {
    std::string_view name;
    std::size_t excluding = 0;
    std::size_t folder_bytes = 0;

    void check_words(const Strings& words) {
        check_template_limit(words.size(), max_template_rules, "patterns");
        if (words.size() > 2 && text::lower(words[0]).starts_with("recursive-")) {
            folder_bytes += words[1].size() * (words.size() - 2);
        }
        check_template_limit(folder_bytes, max_folder_bytes,
                             "bytes of folders, each counted once for each of its patterns");
    }

    /// Throws only for a template that is past the limits.
    void add(const LogicalLine& line) {
        check_template_limit(line.text.size(), max_template_line, "bytes in one rule");
        check_words(text::split(line.text));
        try {
            for (ManifestRule& rule : parse_manifest_line(line.text)) {
                rule.line = line.first;
                excluding += exclusion_bytes(rule);
                rules.push_back(std::move(rule));
            }
        } catch (const Error& problem) {
            problems.emplace_back(problem.at(name, line.first).what());
        }
        check_template_limit(rules.size() + problems.size(), max_template_rules, "patterns");
        check_template_limit(excluding, max_exclusion_bytes, "bytes of patterns that exclude");
    }
};

}  // namespace

std::string convert_path(std::string_view path) {
    Strings parts = text::split(path, "/");
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
    const std::size_t slashes = std::min(path.find_first_not_of('/'), path.size());
    const std::string root(slashes > 2 ? 1 : slashes, '/');
    return root.empty() && parts.empty() ? "." : root + text::join(parts, "/");
}

const RuleAction& find_rule_action(std::string_view name) {
    const std::string lower = text::lower(name);
    Strings known;
    for (const RuleAction& action : rule_actions) {
        if (action.name == lower) {
            return action;
        }
        known.emplace_back(action.name);
    }
    const std::optional<std::string> near = text::nearest(lower.substr(0, 80), known);
    throw Error(ErrorKind::manifest_template,
                fmt::format("unknown action {}", text::quoted(name.substr(0, 80))))
        .with_hint(near ? fmt::format("did you mean '{}'?", *near)
                        : "the actions are " + text::join(known, ", "));
}

std::string ManifestRule::no_effect_message() const {
    const std::string words =
        fmt::format("{} {}{}{}", action.name, folder, folder.empty() ? "" : " ", pattern);
    return fmt::format("{} {}", text::quoted(words),
                       action.adds ? "finds no files" : "removes no files");
}

std::vector<ManifestRule> parse_manifest_line(std::string_view line) {
    const Strings words = text::split(line);
    const RuleAction& action = find_rule_action(words.empty() ? "" : words.front());
    check_rule_arguments(action, words.size() - 1);
    const bool has_folder = action.scope == RuleScope::in_folder;
    const std::string folder = has_folder ? convert_path(words[1]) : "";
    std::vector<ManifestRule> rules;
    for (std::size_t index = has_folder ? 2 : 1; index < words.size(); ++index) {
        ManifestRule rule{
            .action = action, .pattern = convert_path(words[index]), .folder = folder};
        Wildcard::check_length(path::join(folder, "**", rule.pattern, "**"));
        rules.push_back(std::move(rule));
    }
    return rules;
}

ManifestTemplate parse_manifest_template(std::string_view text, std::string_view name) {
    if (text.find('\0') != std::string_view::npos) {
        throw Error(ErrorKind::manifest_template, "holds null bytes, as UTF-16 text does")
            .at(name)
            .with_hint("save it as UTF-8");
    }
    const LineSource source = [&text] {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size()) + 1);
        text.remove_prefix(line.size());
        return std::string(line);
    };
    TemplateReader reader{{}, name};
    for (auto line = read_logical_line(source, {}, 0); line;
         line = read_logical_line(source, {}, line->last)) {
        try {
            reader.add(*line);
        } catch (const Error& excess) {
            throw excess.at(name, line->first);
        }
    }
    return {std::move(reader.rules), std::move(reader.problems)};
}

}  // namespace pyext::project
