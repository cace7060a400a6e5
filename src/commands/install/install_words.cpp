#include "commands/install/install_words.hpp"

#include <algorithm>

namespace pyext::commands {

std::string with_braced_variables(std::string_view path) {
    const Strings pieces = text::split(path, "$");
    std::string braced = pieces.front();
    for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
        const auto end =
            std::ranges::find_if(*piece, [](char c) { return !text::is_alnum(c) && c != '_'; });
        if (end == piece->begin() || text::is_digit(piece->front())) {
            braced += "$" + *piece;
        } else {
            braced.append("{").append(piece->begin(), end).append("}").append(end, piece->end());
        }
    }
    return braced;
}

}  // namespace pyext::commands
