#include "project/config/ini.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "os/error.hpp"
#include "os/files.hpp"
#include "project/config/config_error.hpp"
#include "project/config/config_files.hpp"
#include "standards/lexical.hpp"

namespace pyext::project {
namespace {

using standards::excerpt;

constexpr std::string_view default_section = "DEFAULT";
constexpr int max_reference_depth = 10;

class IniReader {
public:
    IniReader(std::string_view file, const IniDialect& dialect) : file_(file), dialect_(dialect) {}

    IniFile read(std::string_view source) && {
        for (const std::string& line : text::split(source, "\n")) {
            ++line_number_;
            read_line(line);
        }
        for (IniSection& section : sections_) {
            for (IniOption& option : section.options) {
                option.value.resize(text::rstrip(option.value).size());
            }
        }
        return std::move(sections_);
    }

private:
    void read_line(std::string_view line) {
        const std::string_view content = text::strip(line);
        if (content.starts_with('#') || content.starts_with(';')) {
            return;
        }
        const std::size_t indent = line.size() - text::lstrip(line).size();
        if (in_option_ && (content.empty() || indent > option_indent_)) {
            sections_[current_].options.back().value.append("\n").append(content);
            return;
        }
        if (content.empty()) {
            return;
        }
        option_indent_ = indent;
        const std::size_t header_end = content.rfind(']');
        if (content.starts_with('[') && header_end != std::string_view::npos && header_end > 1) {
            open_section(std::string(content.substr(1, header_end - 1)));
        } else {
            add_option(content);
        }
    }

    void open_section(const std::string& name) {
        const auto [place, is_new] = section_places_.try_emplace(name, sections_.size());
        if (is_new) {
            sections_.push_back({.name = name, .line = line_number_, .options = {}});
        } else if (name != default_section) {
            throw problem(ConfigFault::duplicate_section,
                          fmt::format("the section [{}] already began on line {}",
                                      text::printable(name), sections_[place->second].line));
        }
        current_ = place->second;
        in_option_ = false;
    }

    void add_option(std::string_view content) {
        if (sections_.empty()) {
            throw problem(ConfigFault::missing_section_header,
                          excerpt(content) + " comes before any [section] header");
        }
        const std::size_t delimiter = content.find_first_of(dialect_.delimiters);
        if (delimiter == 0 || delimiter == std::string_view::npos) {
            throw problem(
                ConfigFault::ini_syntax,
                excerpt(content) + " is neither 'key = value' nor a [section] header",
                in_option_ && !content.starts_with('[')
                    ? "a line that continues a value must be indented further than its key"
                    : "");
        }
        const std::string key(text::rstrip(content.substr(0, delimiter)));
        IniSection& section = sections_[current_];
        const auto [earlier, is_new] = option_lines_.try_emplace({current_, key}, line_number_);
        if (!is_new) {
            throw problem(ConfigFault::duplicate_option,
                          fmt::format("{} is already set in [{}] on line {}", excerpt(key),
                                      text::printable(section.name), earlier->second));
        }
        const std::string value(text::strip(content.substr(delimiter + 1)));
        section.options.push_back({.key = key, .value = value, .line = line_number_});
        in_option_ = true;
    }

    [[nodiscard]] ConfigError problem(ConfigFault fault, std::string message,
                                      std::string hint = {}) const {
        return {fault, Error(ErrorKind::option, std::move(message))
                           .at(file_, line_number_)
                           .with_hint(std::move(hint))};
    }

    std::string_view file_;
    IniDialect dialect_;
    IniFile sections_;
    std::map<std::string, std::size_t> section_places_;
    std::map<std::pair<std::size_t, std::string>, int> option_lines_;
    std::size_t current_ = 0;
    std::size_t option_indent_ = 0;
    int line_number_ = 0;
    bool in_option_ = false;
};

/// Expands the `%` forms of one file. References can multiply one another's length, so the whole
/// file shares one budget.
class IniExpander {
public:
    void resolve(IniSection& section, const std::vector<IniOption>& defaults,
                 std::string_view file) {
        values_.clear();
        for (const IniOption& option : section.options) {
            values_.emplace(option.key, option.value);
        }
        for (const IniOption& option : defaults) {
            spend(option.key.size() + option.value.size() + sizeof option);
            if (values_.emplace(option.key, option.value).second) {
                section.options.push_back(option);
            }
        }
        for (IniOption& option : section.options) {
            try {
                option.value = expand(option.value, 1);
            } catch (const ConfigError& error) {
                throw ConfigError(error.fault(), error.at(file, option.line));
            } catch (const Error& error) {
                throw error.at(file, option.line);
            }
        }
    }

private:
    std::string expand(std::string_view value, int depth) {
        std::string result;
        for (auto part = text::partition(value, "%");; part = text::partition(value, "%")) {
            result += part.before;
            if (!part.found) {
                return result;
            }
            if (part.after.starts_with('%')) {
                result += '%';
                value = part.after.substr(1);
                continue;
            }
            const auto reference = text::partition(part.after, ")");
            if (!reference.before.starts_with('(') || !reference.after.starts_with('s')) {
                throw problem(
                    ConfigFault::reference_syntax,
                    "a '%' must start '%(key)s', but is followed by " + excerpt(part.after));
            }
            result += referenced_value(reference.before.substr(1), depth);
            value = reference.after.substr(1);
        }
    }

    std::string referenced_value(std::string_view key, int depth) {
        const auto found = values_.find(std::string(key));
        if (found == values_.end()) {
            throw problem(
                ConfigFault::missing_reference,
                fmt::format("'%({})s' names no key of this section", text::printable(key)));
        }
        if (depth >= max_reference_depth && text::contains(found->second, "%")) {
            throw problem(ConfigFault::reference_depth,
                          fmt::format("'%({})s' leads through more than {} references",
                                      text::printable(key), max_reference_depth));
        }
        spend(found->second.size() + 1);
        return expand(found->second, depth + 1);
    }

    void spend(std::size_t bytes) {
        spent_ += bytes;
        if (spent_ > max_ini_expansion) {
            throw Error(ErrorKind::option, "[DEFAULT] and '%(key)s' expand to more than 4 MiB");
        }
    }

    static ConfigError problem(ConfigFault fault, std::string message) {
        const bool may_be_plain = fault != ConfigFault::reference_depth;
        return {fault, Error(ErrorKind::option, std::move(message))
                           .with_hint(may_be_plain ? "write '%%' for a plain '%'" : "")};
    }

    std::map<std::string, std::string> values_;
    std::size_t spent_ = 0;
};

std::string loose_key(std::string_view key) { return text::replace(text::lower(key), "-", "_"); }

/// By section and loose key; a header has the empty key.
using IniLines = std::map<std::string, std::map<std::string, int>, std::less<>>;

IniLines lines_in(const std::string& file) {
    try {
        IniLines lines;
        for (const IniSection& section : read_ini(file, {.resolve = false})) {
            auto& of_section = lines[section.name];
            of_section[""] = section.line;
            for (const IniOption& option : section.options) {
                of_section[loose_key(option.key)] = option.line;
            }
        }
        return lines;
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

IniFile parse_ini(std::string_view source, std::string_view file, const IniDialect& dialect) {
    IniFile sections = IniReader(file, dialect).read(text::tidy_text(source));
    if (!dialect.resolve) {
        return sections;
    }

    std::vector<IniOption> defaults;
    const auto found = std::ranges::find(sections, default_section, &IniSection::name);
    if (found != sections.end()) {
        defaults = std::move(found->options);
        sections.erase(found);
    }
    IniExpander expander;
    for (IniSection& section : sections) {
        expander.resolve(section, defaults, file);
    }
    return sections;
}

IniFile read_ini(const std::string& file, const IniDialect& dialect) {
    return parse_ini(read_utf8_text(file), file, dialect);
}

int ini_line_of(const std::string& file, std::string_view section, std::string_view key) {
    // A file may deserve a warning for each of its keys, so the last one's lines are kept.
    thread_local std::pair<os::FileStatus, IniLines> last;
    auto& [status, lines] = last;
    if (const os::FileStatus current = os::status(file); current != status) {
        last = {current, lines_in(file)};
    }
    const auto of_section = lines.find(section);
    if (of_section == lines.end()) {
        return 0;
    }
    const auto found = of_section->second.find(loose_key(key));
    return found == of_section->second.end() ? of_section->second.at("") : found->second;
}

}  // namespace pyext::project
