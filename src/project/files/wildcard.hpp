#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pyext::project {

/// A compiled pattern of `*`, `?` and `[...]`. It works on characters, counting a byte that is not
/// UTF-8 as one, and takes time proportional to the pattern's length times the text's.
class Wildcard {
public:
    enum class Syntax : std::uint8_t {
        shell,      ///< Python's `fnmatch`: wildcards also match a slash.
        distutils,  ///< `*` and `?` stop at a slash.
        manifest,   ///< The same, with `**` for any folders; a dash in brackets is only a dash.
    };

    static constexpr std::size_t max_length = 4096;
    /// Throws `ErrorKind::value` if the pattern has more than `max_length` bytes.
    static void check_length(std::string_view pattern);

    explicit Wildcard(std::string_view pattern, Syntax syntax = Syntax::shell);

    /// Extends the pattern with a piece that may have another syntax.
    Wildcard& append(std::string_view spelled, Syntax syntax);

    [[nodiscard]] bool matches(std::string_view name) const;

    /// For a `folder` that is empty or ends in a slash. The first may answer false, and the second
    /// true, where only a deeper analysis could tell.
    [[nodiscard]] bool matches_all_below(std::string_view folder) const;
    [[nodiscard]] bool may_match_below(std::string_view folder) const;

    [[nodiscard]] static bool has_magic(std::string_view text);
    /// The pattern that matches only `text`.
    [[nodiscard]] static std::string escape(std::string_view text);

private:
    enum class Kind : std::uint8_t {
        one,          ///< One character that the token accepts.
        run,          ///< Any number of them.
        folders,      ///< Any number of `name/`. Always followed by `folder_name`.
        folder_name,  ///< Inside one of those names.
    };
    struct Token {
        Kind kind = Kind::one;
        bool negated = false;
        std::vector<std::pair<char32_t, char32_t>> ranges{};

        [[nodiscard]] bool accepts(char32_t character) const;
    };
    /// One flag for each token, and a last one for the end of the pattern.
    using States = std::string;

    void append_piece(std::string_view piece, Syntax syntax);
    void append_literal(std::string_view& rest);
    [[nodiscard]] bool could_end(std::string_view text) const;
    [[nodiscard]] States states_after(std::string_view text) const;
    void follow_empty_matches(States& states) const;
    [[nodiscard]] bool accepts_any_path_from(std::size_t index) const;

    std::string prefix_;  ///< The literal start, which has no tokens.
    std::vector<Token> tokens_;
};

}  // namespace pyext::project
