#include "exec/lookahead/argument_patch.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "toolchain/invocation.hpp"

namespace pyext::exec {
namespace {

using namespace std::string_view_literals;

// No argument can hold a null byte.
constexpr std::string_view source_mark = "\0source"sv;
constexpr std::string_view output_mark = "\0output"sv;
constexpr std::string_view name_mark = "\0name"sv;

/// Comparing takes the product of the two lengths.
constexpr std::size_t most_compared_words = 1000;

/// A command with marks for the paths that are its own.
struct MarkedCommand {
    explicit MarkedCommand(Strings argv) : words(std::move(argv)) {
        const toolchain::Invocation invocation = toolchain::analyse(words);
        if (invocation.kind == toolchain::Invocation::Kind::compile) {
            source = std::exchange(words[invocation.inputs.front()], source_mark);
        }
        if (invocation.kind != toolchain::Invocation::Kind::other) {
            output = invocation.output.read(words);
            invocation.output.write(words, output_mark);
        }
    }

    [[nodiscard]] Strings unmarked() && {
        for (std::string& word : words) {
            word = text::replace(text::replace(word, source_mark, source), output_mark, output);
        }
        return std::move(words);
    }

    Strings words;
    std::string source;
    std::string output;
};

std::string with_name_mark(std::string word, std::string_view name) {
    const std::size_t at = name.empty() ? std::string::npos : word.rfind(name);
    const bool is_whole = at != std::string::npos && at >= 2 &&
                          (at == 2 || !text::is_alnum(word[at - 1])) &&
                          !text::is_alnum(word[at + name.size()]);
    if (is_whole && (word.starts_with("-D") || word.starts_with("-I"))) {
        word.replace(at, name.size(), name_mark);
    }
    return word;
}

/// `table[i][j]` is the length of the longest common subsequence from those positions on.
std::vector<std::vector<std::uint16_t>> common_lengths(const Strings& from, const Strings& to) {
    std::vector table(from.size() + 1, std::vector<std::uint16_t>(to.size() + 1));
    for (std::size_t i = from.size(); i-- > 0;) {
        for (std::size_t j = to.size(); j-- > 0;) {
            table[i][j] = from[i] == to[j] ? static_cast<std::uint16_t>(table[i + 1][j + 1] + 1)
                                           : std::max(table[i + 1][j], table[i][j + 1]);
        }
    }
    return table;
}

}  // namespace

ArgumentPatch::ArgumentPatch(const Strings& predicted, const Strings& real, std::string_view name) {
    if (std::max(predicted.size(), real.size()) > most_compared_words) {
        return;
    }
    const Strings from = MarkedCommand(predicted).words;
    const Strings to = MarkedCommand(real).words;
    const auto common = common_lengths(from, to);
    Change change;
    const auto conclude = [&](const std::string& after) {
        change.after = after;
        if (!change.removed.empty() || !change.added.empty()) {
            changes_.push_back(change);
        }
        change = {.before = after};
    };
    for (std::size_t i = 0, j = 0; i < from.size() || j < to.size();) {
        if (i < from.size() && j < to.size() && from[i] == to[j]) {
            conclude(from[i++]);
            ++j;
        } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
            change.removed.push_back(from[i++]);
        } else {
            change.added.push_back(with_name_mark(to[j++], name));
        }
    }
    conclude("");
}

void ArgumentPatch::apply(const Change& change, const Strings& added, Strings& words) {
    if (!change.removed.empty()) {
        const auto first = std::ranges::search(words, change.removed).begin();
        if (first != words.end()) {
            const auto last = first + static_cast<std::ptrdiff_t>(change.removed.size());
            words.insert(words.erase(first, last), added.begin(), added.end());
        }
        return;
    }
    auto place = change.before.empty() ? words.begin() : words.end();
    if (!change.before.empty() && !change.after.empty()) {
        const auto before = std::ranges::find(words, change.before);
        const auto after = std::ranges::find(words, change.after);
        // Scripts append macros and folders, and what precedes them differs between extensions.
        const bool is_appended = added.front().starts_with("-D") || added.front().starts_with("-I");
        if (before == words.end() && after == words.end()) {
            return;
        }
        place = before == words.end() || (is_appended && after != words.end()) ? after : before + 1;
    }
    const auto size = static_cast<std::ptrdiff_t>(added.size());
    const bool follows =
        words.end() - place >= size && std::equal(added.begin(), added.end(), place);
    const bool precedes =
        place - words.begin() >= size && std::equal(added.begin(), added.end(), place - size);
    if (!follows && !precedes) {
        words.insert(place, added.begin(), added.end());
    }
}

Strings ArgumentPatch::apply(const Strings& predicted, std::string_view name) const {
    if (changes_.empty()) {
        return predicted;
    }
    MarkedCommand command(predicted);
    for (const Change& change : changes_) {
        Strings added = change.added;
        for (std::string& word : added) {
            word = text::replace(word, name_mark, name);
        }
        apply(change, added, command.words);
    }
    return std::move(command).unmarked();
}

void PatchChooser::confirm() {
    ++confirmations_;
    surprises_ = 0;
    last_seen_ = believed_;
}

bool PatchChooser::learn(ArgumentPatch seen) {
    const bool is_repeated = seen == last_seen_;
    last_seen_ = seen;
    surprises_ = is_repeated ? 0 : surprises_ + 1;
    if (seen == believed_ || (confirmations_ >= proof && !is_repeated && surprises_ < proof)) {
        return false;
    }
    believed_ = std::move(seen);
    confirmations_ = 0;
    return true;
}

}  // namespace pyext::exec
