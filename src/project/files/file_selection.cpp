#include "project/files/file_selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "project/files/glob.hpp"
#include "project/files/walk.hpp"

namespace pyext::project {
namespace {

bool needs_composing(const std::string& text, const SelectionOptions& options) {
    return options.compose &&
           std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; });
}

std::string in_composed_form(const std::string& text, const SelectionOptions& options) {
    return needs_composing(text, options) ? options.compose(text) : text;
}

/// Rules are text, and what they select are names.
std::string comparable(const std::string& pattern, const SelectionOptions& options) {
    return in_composed_form(os::text_as_sought_name(pattern), options);
}

bool matches_composed(const Wildcard& wildcard, const std::string& path,
                      const SelectionOptions& options) {
    return needs_composing(path, options) ? wildcard.matches(options.compose(path))
                                          : wildcard.matches(path);
}

std::string full_pattern(const ManifestRule& rule) {
    if (rule.action.scope == RuleScope::path) {
        return rule.pattern;
    }
    return rule.action.scope == RuleScope::tree ? path::join(rule.pattern, "**")
                                                : path::join(rule.folder, "**", rule.pattern);
}

Wildcard distutils_wildcard(const std::string& pattern, bool anchored,
                            const std::optional<std::string>& folder,
                            const SelectionOptions& options) {
    Wildcard wildcard(folder ? comparable(*folder, options) + "/" : "",
                      Wildcard::Syntax::distutils);
    if (folder || !anchored || pattern.empty()) {
        wildcard.append("*", Wildcard::Syntax::shell);
    }
    return wildcard.append(comparable(pattern, options), Wildcard::Syntax::distutils);
}

/// What a path is compared with, for rules that do not glob.
Wildcard rule_wildcard(const ManifestRule& rule, const SelectionOptions& options) {
    const RuleScope scope = rule.action.scope;
    if (options.dialect == ManifestDialect::setuptools) {
        return Wildcard(comparable(full_pattern(rule), options), Wildcard::Syntax::manifest);
    }
    if (scope == RuleScope::tree) {
        return distutils_wildcard("", true, rule.pattern, options);
    }
    const auto folder = scope == RuleScope::in_folder ? std::optional(rule.folder) : std::nullopt;
    return distutils_wildcard(rule.pattern, scope == RuleScope::path, folder, options);
}

Strings keep_matching(Strings files, const Wildcard& wildcard, const SelectionOptions& options) {
    std::erase_if(files,
                  [&](const auto& file) { return !matches_composed(wildcard, file, options); });
    return files;
}

Strings search_by_rule(const ManifestRule& rule, const SelectionOptions& options,
                       FolderReader& reader) {
    const RuleScope scope = rule.action.scope;
    if (options.dialect == ManifestDialect::distutils || scope == RuleScope::anywhere) {
        return keep_matching(options.all_files ? *options.all_files : files_below(".", reader),
                             rule_wildcard(rule, options), options);
    }
    const bool recursive = scope == RuleScope::in_folder;
    std::string pattern = os::text_as_sought_name(recursive ? full_pattern(rule) : rule.pattern);
    // Each repeat would find every file again, once for each way of splitting its path.
    while (recursive && text::contains(pattern, "/**/**/")) {
        pattern = text::replace(pattern, "/**/**/", "/**/");
    }
    Strings files;
    for (GlobMatch& match : glob(pattern, {.recursive = recursive, .hidden = true}, reader)) {
        if (scope == RuleScope::tree) {
            std::ranges::move(files_below(match.path, reader), std::back_inserter(files));
        } else if (match.type == os::FileType::regular || match.type == os::FileType::other) {
            files.push_back(std::move(match.path));
        }
    }
    return files;
}

struct Removal {
    Wildcard wildcard;
    bool spared_a_walk = false;
};

/// Whether one of the `later` removals, or the pruning, drops everything below `folder`.
bool is_doomed(const std::string& folder, std::span<Removal> later,
               const SelectionOptions& options) {
    const std::string key = in_composed_form(folder, options);
    for (Removal& removal : later) {
        if (removal.wildcard.matches_all_below(key)) {
            removal.spared_a_walk = true;
            return true;
        }
    }
    return options.pruning && options.pruning->drops(folder);
}

/// Returns whether the rule found a file, or may have had it looked everywhere.
bool add_by_rule(Strings& files, const ManifestRule& rule, std::span<Removal> later,
                 const SelectionOptions& options, FolderReader& reader) {
    const bool is_distutils = options.dialect == ManifestDialect::distutils;
    const std::optional<Wildcard> reach =
        is_distutils ? std::optional(rule_wildcard(rule, options)) : std::nullopt;
    bool skipped = false;
    reader.set_skip([&](const std::string& folder) {
        if (reach && !reach->may_match_below(in_composed_form(folder, options))) {
            return true;
        }
        const bool doomed = is_doomed(folder, later, options);
        skipped |= doomed;
        return doomed;
    });
    Strings found = search_by_rule(rule, options, reader);
    reader.set_skip({});
    for (std::string& file : found) {
        if (is_distutils || is_listable_name(file, options.egg_info)) {
            files.push_back(std::move(file));
        }
    }
    check_name_count(files.size(), rule.pattern);
    return skipped || !found.empty();
}

}  // namespace

Strings filter_by_pattern(Strings files, const std::string& pattern, bool anchored,
                          const std::optional<std::string>& folder,
                          const SelectionOptions& options) {
    return keep_matching(std::move(files), distutils_wildcard(pattern, anchored, folder, options),
                         options);
}

Strings find_by_rule(const ManifestRule& rule, const SelectionOptions& options) {
    FolderReader reader;
    return search_by_rule(rule, options, reader);
}

Selection select_files(Strings files, const std::vector<ManifestRule>& rules,
                       const SelectionOptions& options) {
    std::vector<Removal> removals;
    for (const ManifestRule& rule : rules) {
        if (!rule.action.adds) {
            removals.push_back({rule_wildcard(rule, options)});
        }
    }
    std::span<Removal> later = removals;
    FolderReader reader;
    std::vector<ManifestRule> idle;
    for (const ManifestRule& rule : rules) {
        bool acted = false;
        if (rule.action.adds) {
            acted = add_by_rule(files, rule, later, options, reader);
        } else {
            const Removal& removal = later.front();
            later = later.subspan(1);
            const std::size_t removed = std::erase_if(files, [&](const std::string& file) {
                return matches_composed(removal.wildcard, file, options);
            });
            acted = removed > 0 || removal.spared_a_walk;
        }
        if (!acted) {
            idle.push_back(rule);
        }
    }
    return {std::move(files), std::move(idle)};
}

Strings apply_manifest_template(Strings files, const std::string& template_file,
                                const SelectionOptions& options) {
    const std::string name = text::printable(template_file);
    const ManifestTemplate parsed = parse_manifest_template(os::read_text(template_file), name);
    for (const std::string& problem : parsed.problems) {
        log::warning(problem);
    }
    Selection selection = select_files(std::move(files), parsed.rules, options);
    for (const ManifestRule& rule : selection.idle_rules) {
        log::warning(fmt::format("{}:{}: {}", name, rule.line, rule.no_effect_message()));
    }
    return std::move(selection.files);
}

}  // namespace pyext::project
