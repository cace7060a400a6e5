#include "toolchain/shell.hpp"

#include <algorithm>
#include <utility>

#include "os/path.hpp"

namespace pyext::toolchain {
namespace {

constexpr std::string_view special_to_the_shell = "|&;<>()$`\\*?[]{}!\n";
constexpr std::string_view special_at_word_start = "#~";
constexpr std::string_view special_in_double_quotes = "$`\\";

std::optional<Strings> unquoted_words(std::string_view command) {
    Strings words;
    bool in_word = false;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char next = command[at];
        if (next == ' ' || next == '\t') {
            in_word = false;
            continue;
        }
        if (special_to_the_shell.find(next) != std::string_view::npos ||
            (!in_word && special_at_word_start.find(next) != std::string_view::npos)) {
            return std::nullopt;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        if (next != '\'' && next != '"') {
            words.back() += next;
            continue;
        }
        const std::size_t end = command.find(next, at + 1);
        const std::string_view quoted = command.substr(at + 1, end - at - 1);
        if (end == std::string_view::npos ||
            (next == '"' &&
             quoted.find_first_of(special_in_double_quotes) != std::string_view::npos)) {
            return std::nullopt;
        }
        words.back() += quoted;
        at = end;
    }
    return words;
}

/// The line's commands without their redirections, up to the first that opens a subshell.
std::vector<std::string_view> command_texts(std::string_view line) {
    std::vector<std::string_view> texts;
    std::size_t start = 0;
    std::size_t end = std::string_view::npos;
    for (std::size_t at = 0; at <= line.size(); ++at) {
        const char next = at < line.size() ? line[at] : ';';
        if (next == '\\' || next == '\'' || next == '"') {
            at = next == '\\' ? at + 1 : std::min(line.find(next, at + 1), line.size());
        } else if (next == '(' || next == '`') {
            break;
        } else if (next == '>' || next == '<') {
            const bool has_number =
                at > start + 1 && text::is_digit(line[at - 1]) && text::is_space(line[at - 2]);
            end = std::min(end, at - (has_number ? 1 : 0));
            at += line.substr(at + 1).starts_with('&') ? 1 : 0;
        } else if (next == ';' || next == '&' || next == '|' || next == '\n') {
            texts.push_back(text::strip(line.substr(start, std::min(end, at) - start)));
            start = at + 1;
            end = std::string_view::npos;
        }
    }
    return texts;
}

std::size_t end_of_word(std::string_view line, std::size_t at) {
    for (; at < line.size() && !text::contains(" \t\n;&|()<>`", line.substr(at, 1)); ++at) {
        if (line[at] == '\\') {
            ++at;
        } else if (const char quote = line[at]; quote == '\'' || quote == '"') {
            for (++at; at < line.size() && line[at] != quote; ++at) {
                at += quote == '"' && line[at] == '\\' ? 1 : 0;
            }
        }
    }
    return std::min(at, line.size());
}

/// Moves the `NAME=VALUE` words that a command starts with out of its argv.
void take_assignments(PlainCommand& command) {
    Strings& argv = command.argv;
    while (!argv.empty()) {
        const auto [name, value, is_assignment] = text::partition(argv.front(), "=");
        if (is_assignment) {
            command.assignments[std::string(name)] = value;
        } else if (path::basename(name) != "env" && name != "export" && name != "exec") {
            return;
        }
        argv.erase(argv.begin());
    }
}

}  // namespace

std::optional<Strings> shell_words(std::string_view command) {
    auto words = unquoted_words(command);
    return words && !words->empty() && !text::contains(words->front(), "=") ? words : std::nullopt;
}

std::optional<Strings> shell_arguments(std::string_view arguments) {
    return unquoted_words(arguments);
}

bool is_plain_word(std::string_view word) {
    return word.find_first_of(" \t,'\"") == std::string_view::npos && unquoted_words(word);
}

bool is_shell_line(const Strings& argv) {
    return argv.size() >= 3 && argv[0].ends_with("sh") && argv[1] == "-c";
}

std::string shell_quoted(std::string_view word) {
    return "'" + text::replace(word, "'", "'\\''") + "'";
}

std::vector<ShellWord> written_words(std::string_view line) {
    line = line.substr(0, line.find("<<"));
    std::vector<ShellWord> words;
    bool awaits_program = true;
    for (std::size_t at = 0; at < line.size();) {
        const std::size_t end = end_of_word(line, at);
        if (end == at) {
            const bool joins_streams = line[at] == '&' && at != 0 && line[at - 1] == '>';
            awaits_program |= text::contains(";&|(`\n", line.substr(at, 1)) && !joins_streams;
            ++at;
            continue;
        }
        const std::string_view word = line.substr(at, end - at);
        const bool is_assignment = awaits_program && text::contains(word, "=");
        const bool is_prefix = text::is_among(
            word, {"env", "export", "exec", "time", "nice", "if", "then", "else", "do", "!", "{"});
        const bool is_program = awaits_program && !is_assignment && !is_prefix;
        words.push_back({word, is_program, is_assignment});
        awaits_program &= !is_program;
        at = end;
    }
    return words;
}

std::vector<PlainCommand> plain_commands(const Strings& argv, const std::string& directory) {
    if (!is_shell_line(argv)) {
        return {{argv, directory}};
    }
    std::vector<PlainCommand> commands;
    PlainCommand shell{.directory = directory};
    const std::string line = text::replace(argv[2], "\\\n", "");
    for (const std::string_view command_text : command_texts(line)) {
        const std::string_view program = text::partition(command_text, " ").before;
        PlainCommand command = shell;
        command.argv = unquoted_words(command_text).value_or(Strings{});
        take_assignments(command);
        if (program == "cd" && command.argv.size() == 2 && !command.argv[1].starts_with('-')) {
            shell.directory = path::join(shell.directory, command.argv[1]);
        } else if (text::is_among(program, {"cd", "pushd", "popd", ".", "source", "eval"})) {
            break;
        } else if (program == "export") {
            shell.assignments = std::move(command.assignments);
        } else if (!command.argv.empty()) {
            commands.push_back(std::move(command));
        }
    }
    return commands;
}

}  // namespace pyext::toolchain
