#include "exec/cache/key.hpp"

#include <algorithm>
#include <set>

#include "exec/cache/python_folders.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

/// An object's folder does not reach the linked file, unless it is compiled during the link.
std::string input_name(const ParsedCommand& command, const std::string& input,
                       const PrefixMap& prefixes) {
    const bool is_plain_object =
        command.is_link() && input.ends_with(".o") && !command.invocation.has_opaque_output;
    return is_plain_object ? path::basename(input) : prefixes.hide(input);
}

/// The argv without what does not reach the output. Only a word that is known to be a path loses
/// its root: in a macro's value, a root is content.
Strings key_words(const ParsedCommand& command, const PrefixMap& prefixes) {
    const toolchain::Invocation& invocation = command.invocation;
    Strings words = command.argv;
    const bool rules_name_output =
        invocation.writes_dependencies && !invocation.names_dependency_target;
    invocation.output.write(words, rules_name_output ? prefixes.hide(command.output())
                                                     : path::basename(command.output()));
    if (invocation.dependency_file) {
        invocation.dependency_file->write(words, "");
    }
    for (const std::size_t word : invocation.inputs) {
        words[word] = input_name(command, words[word], prefixes);
    }
    for (const std::size_t word : invocation.path_words) {
        words[word] = prefixes.hide(words[word]);
    }
    for (std::size_t word = 0; word < words.size(); ++word) {
        if (word < invocation.program_words || text::is_among(words[word], command.own_maps)) {
            words[word] = prefixes.hide(words[word]);
        }
    }
    return words;
}

}  // namespace

Key::Key(const ParsedCommand& command, InputSnapshot& snapshot)
    : lines{"version " PYEXT_VERSION " 4"} {
    const PrefixMap& prefixes = snapshot.prefixes();
    const toolchain::Invocation& invocation = command.invocation;
    bool is_placed = command.has_foreign_map || invocation.has_opaque_output;
    Strings words = key_words(command, prefixes);
    for (const auto& [word, folder] : python_folder_words(command, snapshot)) {
        if (!text::is_among(folder, python_folders)) {
            python_folders.push_back(folder);
        }
        const auto number = std::ranges::find(python_folders, folder) - python_folders.begin();
        words[word] = text::replace(command.argv[word], folder,
                                    "<Python's folder " + std::to_string(number + 1) + ">");
    }
    for (const std::string& word : words) {
        is_placed = is_placed || prefixes.is_mentioned_in(word);
        lines.push_back("argument " + word);
    }
    if (!command.opening.empty()) {
        lines.push_back("argument precompiled " + store::digest_of(command.opening));
    }
    if (is_placed) {
        lines.push_back("folder " + snapshot.inspect(DependencyKind::place).value);
    } else if (command.is_compile() && invocation.has_debug_information) {
        lines.push_back("folder " + prefixes.hide(command.context().logical_directory()));
    }
    if (invocation.targets_host_processor) {
        const std::string processor = snapshot.inspect(DependencyKind::processor).value;
        lines.push_back("processor " + processor);
        if (processor.empty()) {
            doubt = {Reason::unsupported, "the processor is unknown"};
        }
    }
    for (const std::size_t word : invocation.inputs) {
        const std::string& input = command.argv[word];
        const std::string content = snapshot.inspect(DependencyKind::content, input).value;
        if (content.empty()) {
            doubt = {Reason::special_file, input};
        }
        inputs[input] = content;
        lines.push_back("input " + content + " " + input_name(command, input, prefixes));
    }
    digest = address = store::digest_of_fields(lines);
    for (const std::string& folder : python_folders) {
        digest = store::digest_of_fields({digest, prefixes.hide(folder)});
    }
}

std::string Key::in_place(const ParsedCommand& command, InputSnapshot& snapshot) const {
    Strings fields = {"in place", digest, command.context().directory};
    extend(fields, command.argv);
    for (const std::string& file : command.context().depends.value_or(Strings())) {
        extend(fields, {file, snapshot.inspect(DependencyKind::content, file).value});
    }
    return store::digest_of_fields(fields);
}

Why Key::difference_from(const Strings& earlier, const PrefixMap& prefixes) const {
    const auto first_absent = [](const Strings& these, const Strings& those) {
        const std::set<std::string_view> known(those.begin(), those.end());
        const auto line = std::ranges::find_if(
            these, [&](const std::string& candidate) { return !known.contains(candidate); });
        return text::partition(line == these.end() ? std::string_view() : *line, " ");
    };
    if (lines == earlier) {
        return {};
    }
    const text::Partition added = first_absent(lines, earlier);
    const text::Partition removed = first_absent(earlier, lines);
    const bool is_removal = removed.before == "argument" && added.before != "argument";
    const auto [kind, rest, found] = is_removal ? removed : added;
    const std::string detail = prefixes.reveal(std::string(rest));
    if (kind == "input") {
        return {Reason::input_changed, std::string(text::partition(detail, " ").after)};
    }
    if (kind == "folder") {
        return {Reason::folder_changed};
    }
    if (kind == "version" || kind == "processor") {
        return {Reason::program_changed, std::string(kind)};
    }
    return {Reason::command_changed, is_removal ? "without " + detail : detail};
}

}  // namespace pyext::exec
