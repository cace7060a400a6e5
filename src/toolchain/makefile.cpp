#include "toolchain/makefile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "os/error.hpp"
#include "os/path.hpp"

namespace pyext::toolchain {
namespace {

// Python's own Makefile nests about 6 deep, and its longest value has about 30,000 bytes.
constexpr std::size_t deepest_make_reference = 200;
constexpr std::size_t longest_make_value = std::size_t{1} << 20;

/// Python's Makefile keeps these under a PY_ prefix, and they are known by both names.
const Strings prefixed_make_variables = {"CFLAGS", "LDFLAGS", "CPPFLAGS"};

std::string_view leading_make_name(std::string_view text) {
    if (text.empty() || !text::is_alpha(text.front())) {
        return {};
    }
    const auto* end = std::find_if_not(
        text.begin(), text.end(), [](char next) { return text::is_alnum(next) || next == '_'; });
    return {text.begin(), end};
}

std::optional<std::pair<std::string, std::string>> make_assignment(std::string_view line) {
    const std::string_view name = leading_make_name(line);
    const std::string_view rest = text::strip(line.substr(name.size()));
    if (name.size() < 2 || !rest.starts_with('=')) {
        return std::nullopt;
    }
    return std::pair(std::string(name), std::string(text::strip(rest.substr(1))));
}

struct MakeReference {
    std::size_t start;
    std::size_t end;
    std::string name;
};

/// The first `$(NAME)`, or else the first `${NAME}`.
std::optional<MakeReference> next_make_reference(std::string_view text) {
    for (const std::string_view form : {"$()", "${}"}) {
        const std::string_view opening = form.substr(0, 2);
        for (std::size_t at = text.find(opening); at != std::string_view::npos;
             at = text.find(opening, at + 1)) {
            const std::string_view name = leading_make_name(text.substr(at + 2));
            if (!name.empty() && text.substr(at + 2 + name.size()).starts_with(form.back())) {
                return MakeReference{at, at + name.size() + 3, std::string(name)};
            }
        }
    }
    return std::nullopt;
}

/// `added` counts all that has been put into `text`, which ends a value that contains itself.
void substitute(std::string& text, const MakeReference& reference, const std::string& value,
                std::size_t& added) {
    added += value.size();
    if (added > longest_make_value) {
        throw Error(ErrorKind::value,
                    fmt::format("a make variable expands to over {} bytes", longest_make_value));
    }
    text.replace(reference.start, reference.end - reference.start, value);
}

class MakeExpander {
public:
    MakeExpander(const Strings& lines, const Variables& environment) : environment_(environment) {
        for (const std::string& line : lines) {
            if (const auto assignment = make_assignment(line)) {
                written_[assignment->first] = assignment->second;
            }
        }
    }

    std::map<std::string, std::string> expand_all() {
        for (const auto& entry : written_) {
            value_of(entry.first);
        }
        for (const std::string& name : prefixed_make_variables) {
            if (const auto prefixed = expanded_.find("PY_" + name); prefixed != expanded_.end()) {
                expanded_.try_emplace(name, prefixed->second);
            }
        }
        return expanded_;
    }

private:
    std::optional<std::string> value_of(const std::string& name) {
        if (const auto known = expanded_.find(name); known != expanded_.end()) {
            return known->second;
        }
        if (depth_ >= deepest_make_reference || !started_.insert(name).second) {
            return std::nullopt;
        }
        ++depth_;
        const auto value = expand(name);
        --depth_;
        return value ? std::optional(expanded_[name] = text::strip(*value)) : std::nullopt;
    }

    /// As in distutils, a `$` that follows the last reference and starts none drops the variable.
    std::optional<std::string> expand(const std::string& name) {
        std::string value = written_.at(name);
        if (!text::contains(text::replace(value, "$$", ""), "$")) {
            return text::replace(value, "$$", "$");
        }
        std::size_t added = 0;
        while (const auto reference = next_make_reference(value)) {
            const bool is_last = value.find('$', reference->end) == std::string::npos;
            const auto found = referenced_value(reference->name, name);
            if (!found) {
                return std::nullopt;
            }
            substitute(value, *reference, *found, added);
            if (is_last) {
                return value;
            }
        }
        dropped_.insert(name);
        return std::nullopt;
    }

    std::optional<std::string> referenced_value(const std::string& name, const std::string& user) {
        if (written_.contains(name)) {
            if (auto value = value_of(name); !dropped_.contains(name)) {
                return value;
            }
        }
        if (auto inherited = environment_(name)) {
            return inherited;
        }
        const std::string prefixed = "PY_" + name;
        if (!text::is_among(name, prefixed_make_variables)) {
            return expanded_[name] = "";
        }
        return written_.contains(prefixed) && !user.starts_with("PY_") ? value_of(prefixed) : "";
    }

    const Variables& environment_;
    std::map<std::string, std::string> written_;
    std::map<std::string, std::string> expanded_;
    std::set<std::string> started_;
    std::set<std::string> dropped_;
    std::size_t depth_ = 0;
};

using AttributeTable = std::map<std::string_view, const char*>;

const AttributeTable attribute_of_attached_value = {
    {"-I", "include_dirs"}, {"-U", "undef_macros"},         {"-l", "libraries"},
    {"-L", "library_dirs"}, {"-R", "runtime_library_dirs"},
};
const AttributeTable attribute_of_next_word = {
    {"-rpath", "runtime_library_dirs"},
    {"-Xlinker", "extra_link_args"},
    {"-Xcompiler", "extra_compile_args"},
};
const AttributeTable attribute_of_whole_flag = {{"-C", "extra_compile_args"},
                                                {"-u", "extra_link_args"}};
const Strings setup_source_suffixes = {".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm"};
const Strings setup_object_suffixes = {".a", ".so", ".sl", ".o", ".dylib"};

Macro setup_macro(const std::string& definition) {
    const std::size_t equals = definition.find('=');
    Macro macro{.name = definition.substr(0, equals), .value = std::nullopt};
    if (equals != std::string::npos) {
        macro.value = definition.substr(equals + 1);
    }
    return macro;
}

SetupModule setup_module(const Strings& words) {
    SetupModule module;
    module.name = words.front();
    const char* awaiting = nullptr;
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
        const std::string flag = word->substr(0, 2);
        if (awaiting != nullptr) {
            module.lists[std::exchange(awaiting, nullptr)].push_back(*word);
        } else if (text::is_among(path::extension(*word), setup_source_suffixes)) {
            module.lists["sources"].push_back(*word);
        } else if (flag == "-D") {
            module.define_macros.push_back(setup_macro(word->substr(2)));
        } else if (attribute_of_attached_value.contains(flag)) {
            module.lists[attribute_of_attached_value.at(flag)].push_back(word->substr(2));
        } else if (attribute_of_next_word.contains(*word)) {
            awaiting = attribute_of_next_word.at(*word);
        } else if (attribute_of_whole_flag.contains(flag)) {
            module.lists[attribute_of_whole_flag.at(flag)].push_back(*word);
            awaiting = *word == "-u" ? "extra_link_args" : nullptr;
        } else if (text::is_among(path::extension(*word), setup_object_suffixes)) {
            module.lists["extra_objects"].push_back(*word);
        } else {
            module.not_understood.push_back(*word);
        }
    }
    return module;
}

}  // namespace

std::map<std::string, std::string> makefile_variables(const Strings& lines,
                                                      const Variables& environment) {
    return MakeExpander(lines, environment).expand_all();
}

std::string expand_make_references(std::string_view text, const Variables& variables) {
    std::string expanded(text);
    std::size_t added = 0;
    while (const auto reference = next_make_reference(expanded)) {
        substitute(expanded, *reference, variables(reference->name).value_or(""), added);
    }
    return expanded;
}

std::vector<SetupModule> setup_file_modules(const Strings& lines, const Variables& environment) {
    const auto variables = makefile_variables(lines, environment);
    const Variables look_up = [&](const std::string& name) {
        const auto found = variables.find(name);
        return found == variables.end() ? std::nullopt : std::optional(found->second);
    };
    std::vector<SetupModule> modules;
    for (const std::string& line : lines) {
        const std::string_view text = text::strip(line);
        const bool is_section = text.starts_with('*') && text.ends_with('*');
        if (is_section || make_assignment(text)) {
            continue;
        }
        if (const Strings words = split_quoted(expand_make_references(text, look_up));
            !words.empty()) {
            modules.push_back(setup_module(words));
        }
    }
    return modules;
}

}  // namespace pyext::toolchain
