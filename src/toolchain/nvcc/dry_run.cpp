#include "toolchain/nvcc/dry_run.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "os/path.hpp"

namespace pyext::toolchain {
namespace {

using StepKind = NvccStep::Kind;

std::string_view leading_name(std::string_view text) {
    const auto* const end =
        std::ranges::find_if(text, [](char c) { return !text::is_alnum(c) && c != '_'; });
    return {text.begin(), end};
}

/// Adds what stands between double quotes to `word`, and leaves `at` on the closing one.
bool read_quoted(std::string_view line, std::size_t& at, const os::Environment& variables,
                 std::string& word) {
    for (++at; at < line.size() && line[at] != '"' && line[at] != '`'; ++at) {
        if (line[at] == '$') {
            const auto variable = variables.find(leading_name(line.substr(at + 1)));
            if (variable == variables.end()) {
                return false;
            }
            word += variable->second;
            at += variable->first.size();
            continue;
        }
        const bool is_escape = line[at] == '\\' && at + 1 < line.size() &&
                               text::contains("\"\\$`", line.substr(at + 1, 1));
        at += is_escape ? 1 : 0;
        word += line[at];
    }
    return at < line.size() && line[at] == '"';
}

/// As the shell would split it, where that takes only quotes, escapes and nvcc's own variables.
std::optional<Strings> step_words(std::string_view line, const os::Environment& variables) {
    Strings words;
    bool in_word = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::string_view next = line.substr(at, 1);
        if (next == " " || next == "\t") {
            in_word = false;
            continue;
        }
        if (text::contains("|&;<>()$`*?[{", next) || (!in_word && text::contains("#~", next))) {
            return std::nullopt;
        }
        std::string& word = std::exchange(in_word, true) ? words.back() : words.emplace_back();
        if (next == "'") {
            const std::size_t end = std::min(line.find('\'', at + 1), line.size());
            word += line.substr(at + 1, end - at - 1);
            at = end;
        } else if (next != "\"") {
            at += next == "\\" ? 1 : 0;
            word += line.substr(at, 1);
        } else if (!read_quoted(line, at, variables, word)) {
            return std::nullopt;
        }
        if (at >= line.size()) {
            return std::nullopt;
        }
    }
    return words;
}

/// With `--threads`, nvcc collects a step's messages in `> NAME_stdout 2>NAME_stderr`, to print
/// them in order. Whoever runs the plan does that without files.
std::string_view without_message_files(std::string_view line) {
    const std::size_t start = line.rfind(" > ");
    if (start == std::string_view::npos) {
        return line;
    }
    const std::string_view files = line.substr(start + 3);
    const std::string name(text::partition(files, "_stdout 2>").before);
    return text::rstrip(files) == name + "_stdout 2>" + name + "_stderr" ? line.substr(0, start)
                                                                         : line;
}

std::optional<NvccStep> parse_step(std::string_view line, const os::Environment& variables) {
    for (const auto& [start, kind] : {std::pair{"-- Filter Dependencies -- > ", StepKind::rules},
                                      std::pair{"rm ", StepKind::remove}}) {
        if (line.starts_with(start)) {
            return NvccStep{kind, {std::string(text::partition(line, start).after)}};
        }
    }
    auto words = step_words(line, variables);
    if (!words || words->empty() || words->front().starts_with('-') ||
        text::contains(words->front(), "=")) {
        return std::nullopt;
    }
    NvccStep step{.argv = std::move(*words)};
    const std::string program = path::basename(step.argv.front());
    if (program == "cicc" || program == "ptxas") {
        step.kind = StepKind::device;
        step.architecture = step.value_of("-arch");
        for (const std::string& word : step.argv) {
            step.architecture = word.starts_with("-arch=") ? word.substr(6) : step.architecture;
        }
    } else if (program == "cudafe++") {
        step.kind = StepKind::front_end;
    } else if (text::is_among("-E", step.argv)) {
        step.kind = StepKind::preprocess;
    }
    return step;
}

/// A step of a known kind needs only those that made its inputs. Any other may read or write what
/// it does not name, and so keeps its place among all of them.
void connect_steps(std::vector<NvccStep>& steps, const std::string& folder) {
    std::map<std::string, std::size_t> makers;
    std::optional<std::size_t> barrier;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        NvccStep& step = steps[index];
        for (const std::string& word : step.argv) {
            const std::size_t start = word.find(folder + "/");
            if (start != std::string::npos) {
                const std::string file(text::strip(word.substr(start), "\""));
                const std::size_t maker = makers.try_emplace(file, index).first->second;
                (maker == index ? step.outputs : step.inputs).push_back(file);
                if (maker != index) {
                    step.after.push_back(maker);
                }
            }
        }
        const bool is_barrier = step.kind == StepKind::other || step.kind == StepKind::remove;
        for (std::size_t earlier = barrier.value_or(0); earlier < index; ++earlier) {
            if (is_barrier || earlier == barrier ||
                (step.kind == StepKind::rules && steps[earlier].kind == StepKind::preprocess)) {
                step.after.push_back(earlier);
            }
        }
        barrier = is_barrier ? index : barrier;
    }
}

}  // namespace

std::string NvccStep::value_of(std::string_view option) const {
    const auto word = std::ranges::find(argv, option);
    return argv.end() - word >= 2 ? *(word + 1) : std::string();
}

std::optional<NvccPlan> parse_dry_run(std::string_view printed, const std::string& folder) {
    NvccPlan plan;
    for (const std::string& whole : text::split(text::strip(printed, "\n"), "\n")) {
        if (!whole.starts_with("#$ ")) {
            plan.messages += whole + "\n";
            continue;
        }
        const std::string_view line = std::string_view(whole).substr(3);
        const std::string_view name = leading_name(line);
        if (!name.empty() && line.substr(name.size()).starts_with('=') && plan.steps.empty()) {
            plan.variables[std::string(name)] = line.substr(name.size() + 1);
        } else if (auto step = parse_step(without_message_files(line), plan.variables)) {
            plan.steps.push_back(std::move(*step));
        } else {
            return std::nullopt;
        }
    }
    connect_steps(plan.steps, folder);
    return plan.steps.empty() ? std::nullopt : std::optional(std::move(plan));
}

}  // namespace pyext::toolchain
