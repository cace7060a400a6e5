#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "sources/fetch.hpp"
#include "sources/targets.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::sources {
namespace {

using Kind = Target::Kind;

struct ListOption {
    std::string_view name;
    std::string_view short_name{};
    bool has_value = true;
    std::string_view variables{};  ///< That give it to pip and to uv.
};

constexpr auto list_options = std::to_array<ListOption>({
    {"--requirement", "-r"},
    {"--constraint", "-c"},
    {"--editable", "-e"},
    {"--hash"},
    {"--index-url", "-i", true, "PIP_INDEX_URL UV_DEFAULT_INDEX"},
    {"--extra-index-url", "", true, "PIP_EXTRA_INDEX_URL UV_EXTRA_INDEX_URL"},
    {"--find-links", "-f", true, "PIP_FIND_LINKS UV_FIND_LINKS"},
    {"--trusted-host", "", true, "PIP_TRUSTED_HOST UV_INSECURE_HOST"},
    {"--no-index", "", false, "PIP_NO_INDEX"},
    {"--pre", "", false, "PIP_PRE"},
    // These choose how to install, and not what.
    {"--no-binary"},
    {"--only-binary"},
    {"--use-feature"},
    {"--config-settings", "-C"},
    {"--global-option"},
    {"--install-option"},
    {"--prefer-binary", "", false},
    {"--require-hashes", "", false},
    {"--no-require-hashes", "", false},
});

/// PowerShell writes UTF-16 for `pip freeze > requirements.txt`.
std::string read_list_text(const std::string& file) {
    const std::string bytes = os::read_file(file);
    const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    return text::tidy_text(is_utf16 ? os::convert_charset(bytes, "UTF-16", "UTF-8").value_or(bytes)
                                    : bytes);
}

std::string without_comment(const std::string& line) {
    for (std::size_t at = line.find('#'); at != std::string::npos; at = line.find('#', at + 1)) {
        if (at == 0 || text::is_space(line[at - 1])) {
            return line.substr(0, at);
        }
    }
    return line;
}

/// A variable that is not set stays as it is written.
std::string with_variables(std::string_view line) {
    std::string filled;
    while (true) {
        const auto [before, rest, opens] = text::partition(line, "${");
        const auto [name, after, closes] = text::partition(rest, "}");
        if (!closes) {
            return filled + std::string(line);
        }
        const std::string variable(name);
        filled += std::string(before) + os::get_variable(variable).value_or("${" + variable + "}");
        line = after;
    }
}

/// pip takes any start of a long name that no other has.
const ListOption* list_option(const std::string& name) {
    std::vector<const ListOption*> starting;
    for (const ListOption& option : list_options) {
        if (name == option.name || name == option.short_name) {
            return &option;
        }
        if (name.size() > 2 && option.name.starts_with(name)) {
            starting.push_back(&option);
        }
    }
    return starting.size() == 1 ? starting.front() : nullptr;
}

/// Quotes keep spaces in a word.
Strings option_words(std::string_view line) {
    Strings words = {""};
    char quote = '\0';
    for (const char c : line) {
        if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
            quote = quote == '\0' ? c : '\0';
        } else if (quote == '\0' && text::is_space(c)) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    std::erase(words, "");
    return words;
}

std::vector<std::pair<const ListOption*, std::string>> options_in(std::string_view line) {
    std::vector<std::pair<const ListOption*, std::string>> options;
    const Strings words = option_words(line);
    for (auto word = words.begin(); word != words.end(); ++word) {
        const bool is_long = word->starts_with("--");
        const std::string name = word->substr(0, is_long ? word->find('=') : 2);
        const ListOption* const option = list_option(name);
        if (option == nullptr) {
            throw Error(ErrorKind::usage,
                        "there is no option " + text::quoted(is_long ? name : *word));
        }
        std::string value = word->substr(std::min(word->size(), name.size() + (is_long ? 1 : 0)));
        if (option->has_value && value.empty()) {
            if (++word == words.end()) {
                throw Error(ErrorKind::usage, name + " needs a value");
            }
            value = *word;
        }
        options.emplace_back(option, option->has_value ? value : "1");
    }
    return options;
}

bool is_place(std::string_view words) {
    const std::string start(words.substr(0, words.find_first_of(" @;[")));
    return start.starts_with('.') || text::contains(start, "/") || Url(start).local_path() ||
           !package_of_archive(start).empty();
}

class RequirementsReader {
public:
    explicit RequirementsReader(const MarkerTest& holds) : holds_(holds) {}

    void read(const std::string& file, bool is_constraints) {
        if (!text::is_among(path::real(file), seen_.at(is_constraints ? 1 : 0))) {
            seen_.at(is_constraints ? 1 : 0).push_back(path::real(file));
            if (++depth_ > deepest_nesting) {
                throw Error(ErrorKind::usage, "lists include one another more than 20 deep");
            }
            read_lines(file, text::split(read_list_text(file), "\n"), is_constraints);
            --depth_;
        }
    }

    Targets finish() {
        Targets targets;
        for (Target& target : targets_) {
            const auto is_same = [&](const Target& other) {
                return other.kind == target.kind && other.source == target.source;
            };
            narrow(target);
            target.index_variables = variables_;
            if (const auto same = std::ranges::find_if(targets, is_same); same == targets.end()) {
                targets.push_back(target);
            } else {
                extend(same->hashes, target.hashes);
            }
        }
        if (!elsewhere_.empty()) {
            log::info("pyext: left out by their markers: " +
                      text::printable(text::join(elsewhere_, ", ")));
        }
        return targets;
    }

private:
    struct Line {
        Place place;
        std::string folder;
        bool is_constraint;
    };

    void read_lines(const std::string& file, const Strings& lines, bool is_constraints) {
        for (std::size_t index = 0; index < lines.size(); ++index) {
            const int number = static_cast<int>(index) + 1;
            std::string line(text::rstrip(without_comment(lines[index])));
            while (line.ends_with('\\')) {
                line.pop_back();
                line += ++index < lines.size() ? text::rstrip(without_comment(lines[index])) : "";
            }
            const std::string written(text::strip(line));
            const std::string filled = with_variables(written);
            try {
                read_line(filled,
                          {{path::real(file), number}, path::dirname(file), is_constraints});
            } catch (const Error& error) {
                // The value of a variable may be a password.
                throw Error(ErrorKind::usage, filled == written
                                                  ? error.what()
                                                  : "cannot use " + text::quoted(written) +
                                                        " with its variables filled in")
                    .at(file, number);
            }
        }
    }

    void read_line(const std::string& words, const Line& line) {
        const std::size_t options_start =
            words.starts_with('-') ? 0 : std::min(words.find(" --"), words.find("\t--"));
        std::string requirement(text::strip(words.substr(0, options_start)));
        std::string options = options_start == std::string::npos ? "" : words.substr(options_start);
        if (words.starts_with("-e") || words.starts_with("--editable")) {
            const std::size_t name_size =
                words.starts_with("-e") ? 2 : std::string_view("--editable").size();
            requirement = text::strip(words.substr(name_size), " \t=");
            requirement.insert(
                0, is_place(requirement) || text::contains(requirement, "@") ? "" : "./");
            options.clear();
        }
        Strings hashes;
        for (const auto& [option, value] : options_in(options)) {
            if (option->name == "--hash") {
                hashes.push_back(value);
            } else if (option->short_name == "-r" || option->short_name == "-c") {
                if (!Url(value).scheme.empty()) {
                    throw Error(ErrorKind::usage, "cannot read a list at a URL; download it first");
                }
                read(path::join(line.folder, value), option->short_name == "-c");
            } else if (option->short_name == "-e") {
                throw Error(ErrorKind::usage, "--editable must start its line, and be written out");
            } else {
                set_variables(*option, value, line);
            }
        }
        if (auto target = requirement.empty() ? std::nullopt : target_of(requirement, line)) {
            target->hashes = hashes;
            target->named_at = line.place;
            (line.is_constraint ? constraints_ : targets_).push_back(*target);
        }
    }

    void set_variables(const ListOption& option, std::string value, const Line& line) {
        if (option.short_name == "-f" && Url(value).scheme.empty()) {
            const std::string beside = path::join(line.folder, value);
            value = Url::of_file(path::absolute(os::exists(beside) ? beside : value)).str();
        }
        const bool is_list = option.has_value && option.short_name != "-i";
        for (const std::string& name : text::split(option.variables)) {
            std::string& all =
                variables_.try_emplace(name, os::get_variable(name).value_or("")).first->second;
            all = !is_list || all.empty() ? value
                                          : all + (name == "UV_FIND_LINKS" ? "," : " ") + value;
        }
    }

    std::optional<Target> target_of(const std::string& words, const Line& line) {
        if (is_place(words)) {
            const auto [place, marker, has_marker] =
                text::partition(words, Url(words).scheme.empty() ? ";" : "; ");
            if (has_marker && !holds_(standards::Marker::parse(marker))) {
                elsewhere_.emplace_back(text::strip(place));
                return std::nullopt;
            }
            const std::string_view bare = text::strip(place);
            return place_in_list(
                std::string(bare.ends_with(']') ? text::rpartition(bare, "[").before : bare), line);
        }
        const auto requirement = standards::Requirement::parse(words);
        if (requirement.marker && !holds_(*requirement.marker)) {
            elsewhere_.resize(elsewhere_.size() + (line.is_constraint ? 0 : 1), requirement.name);
            return std::nullopt;
        }
        const std::string name = standards::canonical_name(requirement.name);
        const std::string versions = requirement.specifier.str();
        Target target = requirement.url.empty()
                            ? Target{.kind = Kind::requirement, .source = name + versions}
                            : place_in_list(requirement.url, line);
        target.label = requirement.name + versions;
        target.package = name;
        return target;
    }

    /// pip takes a path from the current folder. People often mean the list's.
    static Target place_in_list(std::string place, const Line& line) {
        if (const Url url(place); url.scheme.empty()) {
            place = url.local_path().value_or(place);
        }
        return target_at(place, os::exists(place) ? "" : line.folder);
    }

    /// A range of versions gives way to what the other lines say about the package.
    void narrow(Target& target) const {
        if (target.kind != Kind::requirement) {
            return;
        }
        const auto versions_of = [](const Target& each) {
            return each.source.substr(each.package.size());
        };
        const auto is_pin = [&](const Target& each) {
            return each.kind != Kind::requirement || is_one_version(versions_of(each));
        };
        Strings clauses;
        for (const Targets* const list : {&constraints_, &targets_}) {
            for (const Target& other : *list) {
                if (other.package != target.package || is_pin(target)) {
                    continue;
                }
                if (is_pin(other)) {
                    const Place place = target.named_at;
                    (target = other).named_at = place;
                } else {
                    extend(clauses, text::split(versions_of(other), ","));
                }
            }
        }
        if (!is_pin(target)) {
            std::erase(clauses, "");
            std::ranges::sort(clauses);
            clauses.erase(std::ranges::unique(clauses).begin(), clauses.end());
            target.source = target.package + text::join(clauses, ",");
        }
    }

    static constexpr int deepest_nesting = 20;

    const MarkerTest& holds_;
    int depth_ = 0;
    std::array<Strings, 2> seen_;  ///< Files, as requirements and as constraints.
    Targets targets_;
    Targets constraints_;
    Strings elsewhere_;
    os::Environment variables_;
};

}  // namespace

Targets read_requirements_file(const std::string& file, const MarkerTest& holds) {
    RequirementsReader reader(holds);
    try {
        reader.read(file, false);
    } catch (const Error& error) {
        throw Error(ErrorKind::usage, error.what());
    }
    return reader.finish();
}

}  // namespace pyext::sources
