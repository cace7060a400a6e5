#include "project/options/command_line.hpp"

#include <algorithm>

#include "os/error.hpp"

namespace pyext::project {

OptionRows global_options() {
    return {
        {"verbose", "v", "say more; may be repeated"},
        {"quiet", "q", "show warnings and errors only"},
        {"help", "h", "describe the options"},
        {"no-user-cfg", {}, "do not read ~/.pydistutils.cfg"},
    };
}

OptionRows leading_options() {
    return {
        {"command-packages=", {}, "comma-separated packages with more commands"},
        {"dry-run", "n", "check the commands' options and run nothing"},
    };
}

OptionRows display_options() {
    return {
        {"help-commands", {}, "every command, with what it does"},
        {"name", {}, "the project's name"},
        {"version", "V", "its version"},
        {"fullname", {}, "both, as in the name of an sdist"},
        {"author", {}, "who wrote it"},
        {"author-email", {}, "the author's address"},
        {"maintainer", {}, "who maintains it"},
        {"maintainer-email", {}, "the maintainer's address"},
        {"contact", {}, "the maintainer, or else the author"},
        {"contact-email", {}, "the contact's address"},
        {"url", {}, "its home page"},
        {"license", {}, "its licence"},
        {"licence", {}, "the same"},
        {"description", {}, "its one-line summary"},
        {"long-description", {}, "its full description"},
        {"platforms", {}, "its platforms, with commas between"},
        {"classifiers", {}, "its classifiers, one a line"},
        {"keywords", {}, "its keywords, with commas between"},
        {"provides", {}, "the `provides` keyword, one item a line"},
        {"requires", {}, "the `requires` keyword, one item a line"},
        {"obsoletes", {}, "the `obsoletes` keyword, one item a line"},
    };
}

Strings distutils_commands() {
    return {"bdist",        "bdist_dumb",      "build",       "build_clib",      "build_ext",
            "build_py",     "build_scripts",   "check",       "clean",           "install",
            "install_data", "install_headers", "install_lib", "install_scripts", "sdist"};
}

Strings setuptools_commands() {
    return {"alias",
            "bdist_egg",
            "bdist_wheel",
            "build",
            "build_clib",
            "build_ext",
            "build_py",
            "develop",
            "dist_info",
            "editable_wheel",
            "egg_info",
            "install",
            "install_egg_info",
            "install_lib",
            "install_scripts",
            "rotate",
            "saveopts",
            "sdist",
            "setopt"};
}

void check_command_name(std::string_view word) {
    const auto is_allowed = [](char c) { return text::is_alnum(c) || c == '_'; };
    if (word.empty() || !text::is_alpha(word.front()) || !std::ranges::all_of(word, is_allowed)) {
        Strings known = setuptools_commands();
        extend(known, distutils_commands());
        throw Error(ErrorKind::argument, text::quoted(word) +
                                             " is neither an option nor a command" +
                                             suggestion(std::string(word), known));
    }
}

bool wants_user_config(const Strings& arguments) {
    const auto command = std::ranges::find_if(
        arguments, [](const std::string& word) { return !word.starts_with('-'); });
    return std::find(arguments.begin(), command, "--no-user-cfg") == command;
}

Strings split_list(std::string_view value) {
    Strings items(1);
    while (!value.empty()) {
        if (value.front() == ',' || text::is_space(value.front())) {
            value = text::lstrip(value.substr(1));
            items.emplace_back();
        } else {
            items.back() += value.front();
            value.remove_prefix(1);
        }
    }
    return items;
}

Strings split_items(std::string_view value) {
    Strings items;
    for (const std::string& piece : text::split(text::replace(value, "\n", ","), ",")) {
        if (const std::string_view item = text::strip(piece); !item.empty()) {
            items.emplace_back(item);
        }
    }
    return items;
}

}  // namespace pyext::project
