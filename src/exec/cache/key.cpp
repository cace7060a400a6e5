#include "exec/cache/key.hpp"

#include <algorithm>
#include <set>

#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

/// An object's folder does not reach the linked file, unless it is compiled during the link.
std::string input_name(const Recipe& recipe, const std::string& input, const Roots& roots) {
    const bool is_plain_object =
        recipe.is_link() && input.ends_with(".o") && !recipe.invocation.has_opaque_output;
    return is_plain_object ? path::basename(input) : roots.hide(input);
}

/// The argv without what does not reach the output. Only a word that is known to be a path loses
/// its root: in a macro's value, a root is content.
Strings key_words(const Recipe& recipe, const Roots& roots) {
    const toolchain::Invocation& invocation = recipe.invocation;
    Strings words = recipe.argv;
    const bool rules_name_output =
        invocation.writes_dependencies && !invocation.names_dependency_target;
    invocation.output.write(
        words, rules_name_output ? roots.hide(recipe.output()) : path::basename(recipe.output()));
    if (invocation.dependency_file) {
        invocation.dependency_file->write(words, "");
    }
    for (const std::size_t word : invocation.inputs) {
        words[word] = input_name(recipe, words[word], roots);
    }
    for (const std::size_t word : invocation.path_words) {
        words[word] = roots.hide(words[word]);
    }
    // The program's words, and the maps that were put after them.
    const std::size_t added = recipe.argv.size() - recipe.action.argv.size();
    for (std::size_t word = 0; word < std::min(invocation.program_words + added, words.size());
         ++word) {
        if (word < invocation.program_words || words[word].starts_with("-ffile-prefix-map=")) {
            words[word] = roots.hide(words[word]);
        }
    }
    return words;
}

}  // namespace

Key::Key(const Recipe& recipe, Survey& survey) : lines{"version " PYEXT_VERSION} {
    const Roots& roots = survey.roots();
    const toolchain::Invocation& invocation = recipe.invocation;
    bool is_placed = recipe.has_foreign_map || invocation.has_opaque_output;
    for (const std::string& word : key_words(recipe, roots)) {
        is_placed = is_placed || roots.is_mentioned_in(word);
        lines.push_back("argument " + word);
    }
    if (!recipe.opening.empty()) {
        lines.push_back("argument precompiled " + digest_of(recipe.opening));
    }
    if (is_placed) {
        lines.push_back("folder " + survey.establish(FactKind::place).value);
    } else if (recipe.is_compile() && invocation.has_debug_information) {
        lines.push_back("folder " + roots.hide(recipe.context().logical_directory()));
    }
    if (invocation.targets_host_processor) {
        const std::string processor = survey.establish(FactKind::processor).value;
        lines.push_back("processor " + processor);
        if (processor.empty()) {
            doubt = {Reason::unsupported, "the processor is unknown"};
        }
    }
    for (const std::size_t word : invocation.inputs) {
        const std::string& input = recipe.argv[word];
        const std::string content = survey.establish(FactKind::content, input).value;
        if (content.empty()) {
            doubt = {Reason::special_file, input};
        }
        inputs[input] = content;
        lines.push_back("input " + content + " " + input_name(recipe, input, roots));
    }
    digest = digest_of_fields(lines);
}

Why Key::difference_from(const Strings& earlier, const Roots& roots) const {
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
    const std::string detail = roots.reveal(std::string(rest));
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
