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

Strings develop_command(const std::string& python, const DevelopOptions& options) {
    // An isolated build would download the real setuptools and use that.
    Strings command{python, "-m", "pip", "install", "--use-pep517", "--no-build-isolation"};
    const auto add_if = [&](bool is_given, const std::string& word) {
        if (is_given) {
            command.push_back(word);
        }
    };
    add_if(options.no_deps, "--no-deps");
    add_if(options.user, "--user");
    add_if(!options.install_dir.empty(), "--target=" + options.install_dir);
    add_if(!options.prefix.empty(), "--prefix=" + options.prefix);
    add_if(!options.index_url.empty(), "--index-url=" + options.index_url);
    extend(command, {"--editable", "."});
    return command;
}

}  // namespace pyext::commands
