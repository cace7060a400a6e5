#include "driver/front_end.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::driver {
namespace {

constexpr std::string_view index_switches =
    "--no-index --offline --isolated --no-config --native-tls --system-certs --no-cache "
    "--no-cache-dir";
constexpr std::string_view index_options =
    "-i --index-url --extra-index-url --index --default-index --index-strategy -f --find-links "
    "--trusted-host --allow-insecure-host --keyring-provider --proxy --cert --client-cert "
    "--exclude-newer --uploaded-prior-to --config-file --cache-dir";
constexpr std::string_view file_options =
    "-r --requirement --requirements -c --constraint --constraints";
constexpr std::string_view build_constraint_options = "-b --build-constraint --build-constraints";
constexpr int most_nested_files = 20;

/// Empty if it is no installer.
std::string installer_of(const Strings& argv) {
    if (!argv.empty() && text::is_among(path::basename(argv.front()), {"uv", "uvx"})) {
        return "uv";
    }
    // A script or a module, after Python and its options.
    for (std::size_t at = 0; at < argv.size(); ++at) {
        const std::string name = path::basename(argv[at]);
        if (text::is_among(name, {"pip", "-mpip", "__pip-runner__.py"}) ||
            name.starts_with("pip3")) {
            return "pip";
        }
        if (name == "build" || name == "pyproject-build") {
            return text::is_among("uv", argv) || text::is_among("--installer=uv", argv) ? "uv"
                                                                                        : "pip";
        }
        if (at > 0 && !argv[at].starts_with('-')) {
            break;
        }
    }
    return "";
}

/// Turns `--name=value` and `-qiVALUE` into a word for the option and one for its value.
Strings with_values_apart(const Strings& words) {
    Strings apart;
    for (const std::string& word : words) {
        const std::size_t letter = word.find_first_not_of("qvUIn", 1);
        if (const auto [name, value, is_joined] = text::partition(word, "=");
            word.starts_with("--") && is_joined) {
            extend(apart, {std::string(name), std::string(value)});
        } else if (word.starts_with('-') && letter != std::string::npos && word[letter] != '-') {
            apart.push_back({'-', word[letter]});
            extend(apart, letter + 1 < word.size() ? Strings{word.substr(letter + 1)} : Strings());
        } else {
            apart.push_back(word);
        }
    }
    return apart;
}

class IndexOptionReader {
public:
    explicit IndexOptionReader(FrontEnd& front_end) : front_end_(&front_end) {}

    /// False if something cannot be followed. `folder` is that of the file that has the words.
    bool read(const Strings& given, const std::string& folder, int depth = 0) {
        const Strings words = with_values_apart(given);
        bool takes_files = false;
        bool is_known = depth < most_nested_files;
        for (std::size_t at = 0; is_known && at < words.size(); ++at) {
            const std::string& word = words[at];
            const bool has_value = at + 1 < words.size();
            if (is_one_of(word, index_switches)) {
                add_switch(word);
            } else if (has_value && is_one_of(word, index_options)) {
                const std::string place = path::join(folder, words[++at]);
                const bool is_local = is_one_of(word, "-f --find-links") && os::exists(place);
                extend(front_end_->options, {word, is_local ? place : words[at]});
            } else if (has_value && is_one_of(word, build_constraint_options)) {
                extend(front_end_->options, {"-c", words[++at]});
            } else if (has_value && is_one_of(word, file_options)) {
                is_known = read_file(path::join(folder, words[++at]), depth);
            } else if (takes_files && os::is_file(path::join(folder, word))) {
                is_known = read_file(path::join(folder, word), depth);
            } else {
                takes_files |= word == "sync" || word == "compile";
                is_known = !text::is_among(word, {"--project", "--script"});
            }
        }
        return is_known;
    }

private:
    /// pip takes any start of an option's name.
    [[nodiscard]] bool is_one_of(const std::string& word, std::string_view names) const {
        const bool may_be_short = front_end_->installer == "pip" && word.size() > 4;
        return text::any_listed(names, [&](std::string_view name) {
            return name == word || (may_be_short && name.starts_with(word));
        });
    }

    void add_switch(const std::string& word) {
        // To uv, --isolated means something else.
        if (!text::is_among(word, front_end_->options) &&
            (word != "--isolated" || front_end_->installer == "pip")) {
            front_end_->options.push_back(word);
        }
    }

    bool read_file(const std::string& file, int depth) {
        const std::string content = os::read_regular_file(file);
        const auto is_followed = [&](const std::string& line) {
            const std::string_view options = text::strip(text::partition(line, " #").before);
            return !options.starts_with('-') ||
                   (options.find_first_of("$\"'") == std::string_view::npos &&
                    read(text::split(options), path::dirname(file), depth + 1));
        };
        const std::string plain =
            text::replace(text::replace(content, "\xEF\xBB\xBF", ""), "\r", "");
        return os::is_file(file) && content.find('\0') == std::string::npos &&
               std::ranges::all_of(text::splitlines(text::replace(plain, "\\\n", "")), is_followed);
    }

    FrontEnd* front_end_;
};

}  // namespace

std::optional<FrontEnd> FrontEnd::of(const os::ParentProcess& process) {
    FrontEnd found{installer_of(process.argv), process.executable, process.directory};
    const bool is_known = !found.installer.empty() && os::is_directory(found.directory) &&
                          IndexOptionReader(found).read(process.argv, found.directory);
    return is_known ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace pyext::driver
