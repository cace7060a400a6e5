#include "project/config/config_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "project/config/config_error.hpp"
#include "project/files/glob.hpp"
#include "project/files/walk.hpp"
#include "standards/lexical.hpp"

namespace pyext::project {
namespace {

/// As text.
Strings sorted_matches(const std::string& pattern) {
    Strings matches = glob(os::text_as_sought_name(pattern), {.recursive = true});
    std::ranges::transform(matches, matches.begin(), os::name_as_text);
    std::ranges::sort(matches);
    return matches;
}

void check_license_pattern(const std::string& pattern, ConfigContext& context) {
    const std::string subject = "the licence file pattern " + text::quoted(pattern);
    if (path::is_absolute(pattern) || text::contains(pattern, ":\\")) {
        throw Error(ErrorKind::invalid_config, subject + " must be relative to the project");
    }
    const auto is_portable = [](char c) {
        return standards::is_word(c) || text::contains("-./*?[]", std::string_view(&c, 1));
    };
    if (text::contains(pattern, "..")) {
        context.deprecate(subject + " has '..', which PEP 639 forbids");
    } else if (!std::ranges::all_of(pattern, is_portable)) {
        context.deprecate(subject + " has characters that PEP 639 forbids");
    }
}

}  // namespace

void check_text_size(const std::string& file, std::uint64_t size, SizeLimit limit) {
    const auto mebibytes = static_cast<std::uint64_t>(limit);
    if (size > mebibytes << 20U) {
        throw Error(ErrorKind::option,
                    fmt::format("the text is past the limit of {} MiB", mebibytes))
            .at(file);
    }
}

void count_entries(const Strings& entries, ConfigContext& context) {
    constexpr std::size_t most_entries = std::size_t{1} << 20U;
    constexpr std::size_t most_mebibytes = 16;
    context.entries += entries.size();
    for (const std::string& entry : entries) {
        context.entry_bytes += entry.size();
    }
    if (context.entries > most_entries || context.entry_bytes > most_mebibytes << 20U) {
        throw Error(ErrorKind::option,
                    fmt::format("the lists are past the limit of {} entries and {} MiB",
                                most_entries, most_mebibytes));
    }
}

std::string read_utf8_text(const std::string& file, SizeLimit limit) {
    check_text_size(file, os::status(file).size, limit);
    std::string content = os::read_text(file);
    std::string_view rest = content;
    while (const std::size_t length = text::character_length(rest)) {
        rest.remove_prefix(length);
    }
    if (rest.empty()) {
        return content;
    }
    const auto line = std::ranges::count(content, '\n') - std::ranges::count(rest, '\n') + 1;
    throw ConfigError(ConfigFault::encoding,
                      Error(ErrorKind::value, "the text is not UTF-8")
                          .at(file, static_cast<int>(line))
                          .with_hint("save the file with the UTF-8 encoding"));
}

std::string read_referenced_files(const Strings& files, ConfigContext& context, SizeLimit limit) {
    const std::string root = path::absolute(context.root);
    std::uint64_t total_size = 0;
    Strings contents;
    for (const std::string& name : files) {
        context.referenced_files.push_back(name);
        // Without a spelling in this locale, the name stands for the root, which is no file.
        const std::string file = path::join(root, os::text_as_name(name).value_or(""));
        if (!os::is_file(file)) {
            context.warn(
                fmt::format("there is no file {}, so its text is left out", text::quoted(name)));
        } else if (path::is_within(path::normalize(file), root)) {
            contents.push_back(read_utf8_text(path::relative(file), limit));
            total_size += contents.back().size();
            check_text_size(name, total_size, limit);
        } else {
            throw Error(ErrorKind::option, fmt::format("{} is outside the project's folder {}",
                                                       text::quoted(name), text::quoted(root)));
        }
    }
    return text::join(contents, "\n");
}

Strings expand_data_patterns(const Strings& patterns, const std::string& root) {
    const std::string here = os::name_as_text(path::current_directory());
    const std::string top = path::join(here, os::name_as_text(root));
    Strings files;
    for (const std::string& pattern : patterns) {
        if (pattern.find_first_of("*?[]{}") == std::string::npos) {
            files.push_back(path::relative(path::join(here, pattern), top));
            continue;
        }
        Strings matches = sorted_matches(path::absolute(path::join(top, pattern)));
        for (std::string& match : matches) {
            match = path::relative(match, top);
        }
        std::ranges::sort(matches);
        extend(files, matches);
        check_name_count(files.size(), pattern);
    }
    return files;
}

Strings find_license_files(const std::optional<Strings>& patterns, ConfigContext& context) {
    const Strings customary = {"LICEN[CS]E*", "COPYING*", "NOTICE*", "AUTHORS*"};
    Strings files;
    std::set<std::string> seen;
    for (const std::string& pattern : patterns.value_or(customary)) {
        check_license_pattern(pattern, context);
        const Strings matches = sorted_matches(pattern);
        if (patterns && matches.empty()) {
            context.deprecate("no file matches the licence file pattern " + text::quoted(pattern));
        }
        for (const std::string& match : matches) {
            const bool is_backup = match.ends_with('~');
            if (!is_backup && os::is_file(os::text_as_sought_name(match)) &&
                seen.insert(match).second) {
                files.push_back(match);
            }
        }
    }
    return files;
}

}  // namespace pyext::project
