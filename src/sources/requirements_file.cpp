#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "sources/list_lines.hpp"
#include "sources/merging.hpp"
#include "sources/saved_text.hpp"
#include "sources/targets.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::sources {
namespace {

using Kind = Target::Kind;

constexpr int deepest_nesting = 20;
constexpr std::size_t most_lists = 1000;
constexpr std::size_t longest_line = std::size_t{1} << 20U;
/// Each target gets a copy of them.
constexpr std::size_t most_option_bytes = std::size_t{16} << 10U;

enum class Effect : std::uint8_t { include, editable, hash, index, release, build, none };

struct ListOption {
    std::string_view name;
    Effect effect;
    std::string_view short_name{};
    bool has_value = true;
    std::string_view variables{};  ///< That give it to pip and to uv.
};

constexpr auto list_options = std::to_array<ListOption>({
    {"--requirement", Effect::include, "-r"},
    {"--constraint", Effect::include, "-c"},
    {"--editable", Effect::editable, "-e"},
    {"--hash", Effect::hash},
    {"--index-url", Effect::index, "-i", true, "PIP_INDEX_URL UV_DEFAULT_INDEX"},
    {"--pypi-url", Effect::index, "-i", true, "PIP_INDEX_URL UV_DEFAULT_INDEX"},
    {"--extra-index-url", Effect::index, "", true, "PIP_EXTRA_INDEX_URL UV_EXTRA_INDEX_URL"},
    {"--find-links", Effect::index, "-f", true, "PIP_FIND_LINKS UV_FIND_LINKS"},
    {"--trusted-host", Effect::index, "", true, "PIP_TRUSTED_HOST UV_INSECURE_HOST"},
    {"--no-index", Effect::index, "", false, "PIP_NO_INDEX"},
    {"--pre", Effect::index, "", false, "PIP_PRE"},
    {"--all-releases", Effect::release},
    {"--only-final", Effect::release},
    {"--no-binary", Effect::release},
    {"--only-binary", Effect::release},
    {"--prefer-binary", Effect::release, "", false},
    {"--config-settings", Effect::build, "-C"},
    {"--global-option", Effect::build},
    {"--install-option", Effect::build},
    {"--use-feature", Effect::none},
    {"--require-hashes", Effect::none, "", false},
    {"--no-require-hashes", Effect::none, "", false},
});

/// They change how pip works, and not what it installs.
constexpr std::string_view harmless_features =
    "2020-resolver build-constraint fast-deps in-tree-build inprocess-build-deps "
    "no-binary-enable-wheel-cache truststore";

void require_within(std::size_t size, std::size_t limit, std::string_view what) {
    if (size > limit) {
        throw Error(ErrorKind::usage, fmt::format("this passes the limit of {}", what));
    }
}

std::string without_comment(const std::string& line) {
    for (std::size_t at = line.find('#'); at != std::string::npos; at = line.find('#', at + 1)) {
        if (at == 0 || text::is_space(line[at - 1])) {
            return line.substr(0, at);
        }
    }
    return line;
}

/// An option's `value` with the variables of its `written` line put back, and with no password.
std::string without_secrets(std::string value, std::string_view written) {
    std::size_t done = 0;
    for (const std::string& piece : text::split(written, "${")) {
        const std::string name(text::partition(piece, "}").before);
        const std::string secret = os::get_variable(name).value_or("");
        if (const auto at = value.find(secret, done); !secret.empty() && at != std::string::npos) {
            value.replace(at, secret.size(), "${" + name + "}");
            done = at + name.size() + 3;
        }
    }
    return Url(value).redacted();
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
    if (quote != '\0') {
        throw Error(ErrorKind::usage, "a quote is not closed");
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

/// Where the options of a line start, if it has any.
std::size_t options_start_in(std::string_view line) {
    return std::min({line.find(" --"), line.find("\t--"), line.find(" -C"), line.size()});
}

/// What `-e` at the start of a line names, and the rest of the line. A path may have spaces.
std::pair<std::string, std::string> split_line(const std::string& words) {
    const std::string first =
        words.substr(0, words.starts_with("--") ? words.find_first_of(" \t=") : 2);
    const ListOption* const option = words.starts_with('-') ? list_option(first) : nullptr;
    const std::size_t end = options_start_in(words);
    if (option == nullptr || option->effect != Effect::editable) {
        const std::size_t start = words.starts_with('-') ? 0 : end;
        return {std::string(text::strip(words.substr(0, start))), words.substr(start)};
    }
    const std::string place(text::strip(words.substr(first.size(), end - first.size()), " \t=\"'"));
    if (place.empty()) {
        throw Error(ErrorKind::usage, first + " needs a value");
    }
    return {is_place(place) || text::contains(place, "@") ? place : "./" + place,
            words.substr(end)};
}

class RequirementsReader {
public:
    RequirementsReader(const MarkerTest& holds, const ListContext& context)
        : holds_(holds), context_(context) {}

    /// A list on a server stands at `named_at`, the line that names it.
    void read(const std::string& list, bool is_constraints, const Place& named_at = {}) {
        const Url url(list);
        const bool is_remote = !url.scheme.empty();
        const std::string real = is_remote ? list : path::real(list);
        if (!seen_.emplace(real, is_constraints).second) {
            return;
        }
        if (++depth_ > deepest_nesting) {
            throw Error(ErrorKind::usage, "lists include one another more than 20 deep");
        }
        require_within(seen_.size(), most_lists, "1,000 included lists");
        if (is_remote && (!context_.download || !url.scheme.starts_with("http"))) {
            throw Error(ErrorKind::usage, "cannot read a list at this URL; download it first");
        }
        const std::string content = is_remote
                                        ? as_saved_text(context_.download(list), url.redacted())
                                        : read_saved_text(list);
        count(content.size());
        read_lines(content, {is_remote ? named_at : Place{real}, list,
                             is_remote ? "" : path::dirname(list), is_constraints, is_remote});
        --depth_;
    }

    Targets finish() {
        Targets targets = merged(std::move(targets_), constraints_);
        for (Target& target : targets) {
            target.index_variables = variables_;
            target.release_options = release_options_;
            target.index_options = index_options_;
            if (!unknown_feature_.empty()) {
                target.refuse("pyext does not understand --use-feature " + unknown_feature_);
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
        std::string list;
        std::string folder;
        bool is_constraint;
        bool is_remote;
        std::string written{};  ///< With its variables not filled in.
    };

    void count(std::size_t bytes) {
        require_within(bytes_ += bytes, largest_list_mib << 20U,
                       "16 MiB for a list and those that it includes");
    }

    void read_lines(std::string_view rest, Line line) {
        int number = 0;
        const auto next = [&] {
            const auto [first, after, found] = text::partition(rest, "\n");
            rest = after;
            ++number;
            // pip ends a line at these too, and uv does not.
            if (text::any_listed(
                    "\x1c \x1d \x1e \u0085 \u2028 \u2029",
                    [&](std::string_view end) { return text::contains(first, end); }) ||
                text::strip(first).find_first_of("\v\f") != std::string_view::npos) {
                throw Error(
                    ErrorKind::usage,
                    fmt::format("{}:{}: installers disagree on where this line ends, since it "
                                "has a form feed or another separator",
                                text::printable(line.list), number));
            }
            return std::string(text::rstrip(without_comment(std::string(first))));
        };
        while (!rest.empty()) {
            std::string joined = next();
            const int start = number;
            while (joined.ends_with('\\')) {
                joined.pop_back();
                joined += next();
            }
            if (joined.empty()) {
                continue;
            }
            const std::string written(text::strip(joined));
            const std::string filled = with_variables(written);
            line.place.line = line.is_remote ? line.place.line : start;
            line.written = written;
            bool is_checked = false;
            try {
                require_within(filled.size(), longest_line, "1 MiB for a line");
                count(filled.size() - std::min(filled.size(), written.size()));
                is_checked = true;
                extra_indexes_of_line_.clear();
                read_line(filled, line);
            } catch (const Error& error) {
                // The value of a variable may be a password.
                const bool may_show = filled == written || !is_checked;
                throw Error(
                    error.kind() == ErrorKind::interrupted ? error.kind() : ErrorKind::usage,
                    may_show
                        ? error.what()
                        : "cannot use " + text::quoted(written) + " with its variables filled in")
                    .at(Url(line.list).redacted(), start);
            }
        }
    }

    void read_line(const std::string& words, const Line& line) {
        const auto [requirement, options] = split_line(words);
        auto target = requirement.empty() ? std::nullopt : target_of(requirement, line);
        for (const auto& [option, value] : options_in(options)) {
            const bool is_for_one =
                option->effect == Effect::hash || option->effect == Effect::build;
            // pip passes over an option in the wrong place, and uv does not.
            if (is_for_one == requirement.empty() || option->effect == Effect::editable) {
                throw Error(ErrorKind::usage,
                            fmt::format("{} must {}", option->name,
                                        is_for_one ? "follow a requirement" : "start its line"));
            }
            if (!is_for_one) {
                apply(*option, value, line);
            } else if (target && option->effect == Effect::hash) {
                target->hashes.push_back(value);
            } else if (target) {
                target->refuse(fmt::format("its {} may change the build, and an audit passes none",
                                           option->name));
            }
        }
        if (target) {
            target->named_at = line.place;
            Targets& list = line.is_constraint ? constraints_ : targets_;
            require_within(list.size() + 1, most_listed_packages, "10,000 requirements");
            list.push_back(std::move(*target));
        }
    }

    void apply(const ListOption& option, const std::string& value, const Line& line) {
        if (option.effect == Effect::include) {
            read(list_beside(line.list, value), option.short_name == "-c", line.place);
            return;
        }
        if (option.effect != Effect::none) {
            note_option(option, without_secrets(value, line.written));
        }
        if (option.effect == Effect::index) {
            set_variables(option, value, line);
        } else if (option.effect == Effect::release) {
            release_options_.emplace_back(option.name.substr(2), value);
            count_option(option, value);
        } else if (option.has_value && !text::is_among(value, text::split(harmless_features))) {
            unknown_feature_ = text::quoted(value.substr(0, 80));
        }
    }

    void note_option(const ListOption& option, const std::string& shown) {
        const std::string words = std::string(option.name) + (option.has_value ? " " + shown : "");
        // Of several main indexes, the last counts.
        if (option.short_name == "-i") {
            std::erase(index_options_, words);
        }
        if (!text::is_among(words, index_options_)) {
            index_options_.push_back(words);
        }
    }

    void count_option(const ListOption& option, const std::string& value) {
        require_within(option_bytes_ += option.name.size() + value.size(), most_option_bytes,
                       "16 KiB for the options that apply to a whole list");
    }

    void set_variables(const ListOption& option, std::string value, const Line& line) {
        if (option.short_name == "-f" && Url(value).scheme.empty()) {
            const std::string beside = path::join(line.folder, value);
            value = Url::of_file(path::absolute(os::exists(beside) ? beside : value)).str();
        }
        if (option.name == "--extra-index-url") {
            extra_indexes_of_line_ += " " + value;
        } else if (option.short_name == "-i") {
            // For pip, this replaces every index named before this line. It ignores an empty
            // variable.
            variables_["PIP_EXTRA_INDEX_URL"] = " " + extra_indexes_of_line_;
            std::erase_if(options_seen_,
                          [](const auto& seen) { return seen.first == "--extra-index-url"; });
        }
        if (option.short_name != "-i" && !options_seen_.emplace(option.name, value).second) {
            return;
        }
        count_option(option, value);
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
    static Target place_in_list(const std::string& place, const Line& line) {
        const Url url(place);
        const std::string file = url.local_path().value_or(url.path);
        const bool has_fragment = text::contains(url.fragment, "=") && !os::exists(place);
        if (!url.scheme.empty() || !has_fragment) {
            const std::string plain = url.scheme.empty() ? url.local_path().value_or(place) : place;
            return target_at(plain, os::exists(plain) ? "" : line.folder);
        }
        const std::string found = os::exists(file) ? file : path::join(line.folder, file);
        Target target = target_at(Url::of_file(path::absolute(found)).str() + url.fragment, "");
        target.label = file;
        return target;
    }

    const MarkerTest& holds_;
    const ListContext& context_;
    int depth_ = 0;
    std::size_t bytes_ = 0;
    std::size_t option_bytes_ = 0;
    std::set<std::pair<std::string, bool>> seen_;  ///< Lists, as requirements or as constraints.
    std::set<std::pair<std::string, std::string>> options_seen_;
    std::string extra_indexes_of_line_;
    Targets targets_;
    Targets constraints_;
    Strings elsewhere_;
    os::Environment variables_;
    ReleaseOptions release_options_;
    Strings index_options_;
    std::string unknown_feature_;
};

}  // namespace

std::string with_variables(std::string_view line) {
    std::string filled;
    while (true) {
        const auto [before, rest, opens] = text::partition(line, "${");
        const auto [name, after, closes] = text::partition(rest, "}");
        if (!closes || filled.size() > longest_line) {
            return filled + std::string(line);
        }
        const std::string variable(name);
        filled += std::string(before) + os::get_variable(variable).value_or("${" + variable + "}");
        line = after;
    }
}

std::string list_beside(const std::string& list, const std::string& named) {
    Url url(list);
    if (!Url(named).scheme.empty() || url.scheme.empty()) {
        const auto local = Url(named).local_path();
        return Url(named).scheme.empty() || local
                   ? path::join(url.scheme.empty() ? path::dirname(list) : "",
                                local.value_or(named))
                   : named;
    }
    url.path = path::normalize(path::join("/", path::join(path::dirname(url.path), named)));
    url.query = url.fragment = "";
    return url.str();
}

Targets read_requirements_file(const std::string& file, const MarkerTest& holds,
                               const ListContext& context) {
    RequirementsReader reader(holds, context);
    try {
        reader.read(list_beside("", file), false);
        for (const std::string& more : context.constraints ? context.constraints() : Strings()) {
            reader.read(list_beside("", more), true);
        }
    } catch (const Error& error) {
        throw Error(error.kind() == ErrorKind::interrupted ? error.kind() : ErrorKind::usage,
                    error.what());
    }
    return reader.finish();
}

}  // namespace pyext::sources
