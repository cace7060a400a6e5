#include "toolchain/shared_opening.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "toolchain/directives.hpp"

namespace pyext::toolchain {
namespace {

/// Of preprocessed code. `Python.h` gives three times as much.
constexpr std::size_t shortest_opening = 80'000;

/// A source that includes itself would lack its opening the second time.
constexpr std::string_view inclusion_check =
    "__extension__ _Static_assert(__INCLUDE_LEVEL__ == 0, \"\");";

/// From the end of one include to that of the next, both outside of any condition.
struct Stretch {
    std::string lines;
    std::size_t end;
};

std::vector<Stretch> opening_stretches(std::string_view code) {
    std::vector<Stretch> stretches;
    std::string_view rest = code.substr(code.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string lines;
    int depth = 0;
    bool includes = false;
    for (auto line = next_directive(rest); !line.empty(); line = next_directive(rest)) {
        const std::string_view word = line.substr(0, line.find_first_of(" \t<\"(/!"));
        if (!text::is_among(word, {"include", "define", "undef", "if", "ifdef", "ifndef", "elif",
                                   "else", "endif"}) ||
            (word != "define" && text::contains(line, "__LINE__"))) {
            break;
        }
        lines.append("#").append(line).append("\n");
        depth += (word.starts_with("if") ? 1 : 0) - (word == "endif" ? 1 : 0);
        includes |= word == "include";
        if (includes && depth == 0) {
            stretches.push_back({std::move(lines), code.size() - rest.size()});
            lines.clear();
            includes = false;
        }
    }
    return stretches;
}

/// Those that save and restore a state may change it in between.
class PragmaCheck {
public:
    bool allows(std::string_view pragma) {
        const std::string words = text::join(text::split(pragma), "");
        if (text::starts_with_any(words, "GCCpush_options GCCvisibilitypush pack(push")) {
            ++depths_[words.substr(0, 4)];
            return true;
        }
        if (text::starts_with_any(words, "GCCpop_options GCCvisibilitypop pack(pop)")) {
            return --depths_[words.substr(0, 4)] >= 0;
        }
        return text::starts_with_any(words, "GCCdiagnostic") ||
               (text::starts_with_any(words, "GCCtarget") && depths_["GCCp"] > 0);
    }

    [[nodiscard]] bool is_balanced() const {
        return std::ranges::all_of(depths_, [](const auto& kind) { return kind.second == 0; });
    }

private:
    std::map<std::string, int> depths_;  ///< By the first letters of the pragma.
};

}  // namespace

std::map<std::string, std::string> shared_openings(const Strings& sources, std::size_t fewest) {
    struct Group {
        Strings sources;
        std::vector<Stretch> common;
        std::string longest;
        std::size_t longest_size = 0;
    };
    std::map<std::string, Group> groups;
    for (const std::string& source : sources) {
        const std::string code = os::read_regular_file(source);
        std::vector<Stretch> own = opening_stretches(code);
        if (own.empty()) {
            continue;
        }
        Group& group = groups[path::dirname(source) + "\n" + own.front().lines];
        if (!group.sources.empty()) {
            own.erase(
                std::ranges::mismatch(own, group.common, {}, &Stretch::lines, &Stretch::lines).in1,
                own.end());
        }
        group.common = std::move(own);
        group.sources.push_back(source);
        if (code.size() > group.longest_size) {
            group.longest = source;
            group.longest_size = code.size();
        }
    }
    std::map<std::string, std::string> openings;
    for (const auto& [first, group] : groups) {
        if (group.sources.size() < fewest) {
            continue;
        }
        for (const std::string& source : group.sources) {
            for (const Stretch& stretch : group.common) {
                openings[source] += stretch.lines;
            }
        }
        // So a core has work while the header is made.
        openings[group.longest].clear();
    }
    return openings;
}

std::optional<std::string> without_opening(std::string_view code, std::string_view opening) {
    std::string lines;
    for (const Stretch& stretch : opening_stretches(code)) {
        lines += stretch.lines;
        // The assembler would be given the same copy.
        if (lines == opening && !text::contains(code, ".incbin")) {
            const auto count = std::ranges::count(code.substr(0, stretch.end), '\n');
            return std::string(inclusion_check)
                .append(static_cast<std::size_t>(count), '\n')
                .append(code.substr(stretch.end));
        }
    }
    return std::nullopt;
}

bool suits_precompiling(std::string_view preprocessed, std::string_view name) {
    PragmaCheck pragmas;
    for (const std::string& line : text::splitlines(preprocessed)) {
        const bool is_allowed = line.starts_with("#pragma") ? pragmas.allows(line.substr(7))
                                : line.starts_with('#')
                                    ? line.starts_with("# ")
                                    : !text::contains(line, name);  // __BASE_FILE__
        if (!is_allowed) {
            return false;
        }
    }
    return pragmas.is_balanced() && preprocessed.size() >= shortest_opening &&
           !reserves_register(preprocessed);
}

}  // namespace pyext::toolchain
