#include "repair/cython_directives.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "os/text.hpp"

namespace pyext::repair {
namespace {

/// A line of the C that stems from the module's source.
struct OwnLine {
    std::string owner;  ///< The function that it belongs to, named alike by any Cython.
    std::string_view text;
};

bool is_name_character(char c) { return text::is_alnum(c) || c == '_'; }

std::string_view name_at_start(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_name_character)};
}

/// As it stands in C names: `_3pkg_1m_` for `pkg.m`.
std::string mangled_module(std::string_view code) {
    const std::string_view rest = text::partition(code, "#define __Pyx_MODULE_NAME \"").after;
    std::string mangled = "_";
    for (const std::string& part : text::split(text::partition(rest, "\"").before, ".")) {
        mangled += std::to_string(part.size()) + part + "_";
    }
    return mangled;
}

/// The function whose C name follows `start`, without the numbers that Cython gives out in turn.
std::string function_after(std::string_view line, std::string_view start) {
    std::string name(name_at_start(text::partition(line, start).after));
    std::erase_if(name, text::is_digit);
    return name;
}

std::string owner_at_top_level(std::string_view line, const std::string& module) {
    if (text::contains(line, "__pyx_pymod_exec_") || text::contains(line, " PyInit_")) {
        return "(module)";
    }
    return text::contains(line, "__pyx_lambda_funcdef") ? "(lambda)" : function_after(line, module);
}

std::vector<OwnLine> own_lines(std::string_view code) {
    const std::string module = mangled_module(code);
    const std::string definition = "&__pyx_mdef" + module;
    std::vector<OwnLine> lines;
    std::string owner;
    while (!code.empty()) {
        const auto [line, rest, is_ended] = text::partition(code, "\n");
        code = rest;
        if (line.starts_with("static ") || line.starts_with("PyDoc_STRVAR") ||
            text::contains(name_at_start(line), "PyMODINIT_FUNC")) {
            owner = owner_at_top_level(line, module);
        }
        // Comments quote the source.
        if (!owner.empty() && !line.starts_with(" *")) {
            const bool defines = text::contains(line, definition);
            lines.push_back({defines ? function_after(line, definition) : owner, line});
        }
    }
    return lines;
}

bool has_any_of(std::string_view line, std::string_view words) {
    return text::any_listed(words, [&](std::string_view w) { return text::contains(line, w); });
}

bool starts_with_signature(std::string_view line) {
    std::string_view rest = text::partition(line, "\"").after;
    while (!name_at_start(rest).empty() || rest.starts_with('.')) {
        rest.remove_prefix(std::max<std::size_t>(1, name_at_start(rest).size()));
    }
    return rest.starts_with('(');
}

/// How a directive shows in the code.
struct Effect {
    std::string_view directive;
    std::string_view signs;  ///< Separated by spaces. A line with any of them has the effect,
    bool (*test)(std::string_view line);  ///< if it also passes this.
    std::string_view value_with;
    std::string_view value_without;
};

bool declares_c_number(std::string_view line) {
    const std::string_view type = text::strip(text::partition(line, " __pyx_v_").before);
    return text::is_among(type, {"int", "long", "double", "size_t", "Py_ssize_t"});
}

constexpr auto directive_effects = std::to_array<Effect>({
    {"cdivision", "PyExc_ZeroDivisionError __Pyx_div_ __Pyx_mod_", nullptr, "False", "True"},
    {"overflowcheck", "_checking_overflow", nullptr, "True", "False"},
    {"boundscheck", "__Pyx_RaiseBufferIndexError", nullptr, "True", "False"},
    {"nonecheck", "'NoneType'", nullptr, "True", "False"},
    {"binding", "__Pyx_CyFunction_New", nullptr, "True", "False"},
    {"always_allow_keywords", "METH_O,", nullptr, "False", "True"},
    {"embedsignature", "__pyx_doc_", starts_with_signature, "True", "False"},
    {"infer_types", "__pyx_v_", declares_c_number, "True", "None"},
    // The variable of a list comprehension has a scope of its own.
    {"language_level", "genexpr",
     [](std::string_view line) {
         return text::contains(line, " *__pyx_") && text::contains(line, "__pyx_v_") &&
                !text::contains(line, "(");
     },
     "3", "2"},
});

/// The places of a module that show each effect.
class Effects {
public:
    explicit Effects(std::string_view code) {
        for (const auto& [owner, line] : own_lines(code)) {
            owners_.insert(owner);
            for (const Effect& effect : directive_effects) {
                if (has_any_of(line, effect.signs) &&
                    (effect.test == nullptr || effect.test(line))) {
                    const bool is_variable = effect.test == declares_c_number;
                    places_[effect.directive].emplace(
                        owner, is_variable ? function_after(line, "__pyx_v_") : "");
                }
            }
        }
        owners_.insert("");
        if (has_true_division(code)) {
            places_["language_level"].emplace("", "");
        }
    }

    /// How many places have the effect here and not in `other`. A function that `other` lacks
    /// tells nothing.
    [[nodiscard]] std::ptrdiff_t beyond(const Effects& other, const Effect& effect) const {
        const Places& theirs = other.places_of(effect);
        return std::ranges::count_if(places_of(effect), [&](const auto& place) {
            return other.owners_.contains(place.first) && !theirs.contains(place);
        });
    }

private:
    using Places = std::set<std::pair<std::string, std::string>>;

    [[nodiscard]] const Places& places_of(const Effect& effect) const {
        static const Places none;
        const auto found = places_.find(effect.directive);
        return found == places_.end() ? none : found->second;
    }

    std::set<std::string> owners_;
    std::map<std::string_view, Places> places_;
};

/// Empty if they agree.
std::string_view suspected_value(const Effect& effect, const Effects& shipped,
                                 const Effects& made) {
    const std::ptrdiff_t lacking = shipped.beyond(made, effect);
    const std::ptrdiff_t extra = made.beyond(shipped, effect);
    return lacking > extra ? effect.value_with : extra > 0 ? effect.value_without : "";
}

/// The signs of what Cython 3 does otherwise than 0.29.
constexpr auto meanings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"exceptions", "__Pyx_WriteUnraisable"},
    {"division", "__Pyx_div_"},
    {"division", "((double)"},
    {"powers", "__Pyx_pow_ __Pyx_c_pow pow("},
    {"annotations", "__Pyx_ArgTypeTest __Pyx_RaiseUnexpectedTypeError"},
    {"operators", "_maybe_call_slot"},
    {"print", "__Pyx_Print"},
});

}  // namespace

bool has_true_division(std::string_view code) {
    if (text::contains(code, "#define CYTHON_FUTURE_DIVISION ")) {
        return text::contains(code, "#define CYTHON_FUTURE_DIVISION 1");
    }
    // Before that macro, the module's own division was defined outright.
    return text::contains(code, "#define __Pyx_PyNumber_Divide(x,y)") &&
           !text::contains(code, " PyNumber_Divide(x,y)");
}

int language_level_of(std::string_view code) {
    const auto is_python_2 = [](const OwnLine& line) {
        return text::contains(line.text, "__Pyx_Print") ||
               (text::contains(line.text, "__Pyx_Import(") && text::contains(line.text, ", -1);"));
    };
    return has_true_division(code) && std::ranges::none_of(own_lines(code), is_python_2) ? 3 : 2;
}

CythonDirectives suspected_directives(std::string_view shipped, std::string_view made) {
    const Effects wanted(shipped);
    const Effects present(made);
    CythonDirectives suspects;
    for (const Effect& effect : directive_effects) {
        if (const std::string_view value = suspected_value(effect, wanted, present);
            !value.empty()) {
            suspects.emplace(effect.directive, value);
        }
    }
    return suspects;
}

CythonDirectives confirmed_directives(std::string_view shipped, std::string_view before,
                                      std::string_view after) {
    const Effects wanted(shipped);
    const Effects first(before);
    const Effects second(after);
    CythonDirectives confirmed;
    for (const Effect& effect : directive_effects) {
        const std::ptrdiff_t regained =
            wanted.beyond(first, effect) - wanted.beyond(second, effect);
        const std::ptrdiff_t shed = first.beyond(wanted, effect) - second.beyond(wanted, effect);
        const std::string_view value = suspected_value(effect, wanted, first);
        if (regained >= 0 && shed >= 0 && regained + shed > 0) {
            confirmed.emplace(effect.directive, value);
        }
    }
    return confirmed;
}

std::string difference_in_meaning(std::string_view one, std::string_view other) {
    const std::array both = {own_lines(one), own_lines(other)};
    Strings different;
    for (const auto& meaning : meanings) {
        const auto shows = [&](const OwnLine& line) {
            return has_any_of(line.text, meaning.second);
        };
        if (std::ranges::count_if(both[0], shows) != std::ranges::count_if(both[1], shows) &&
            !text::is_among(meaning.first, different)) {
            different.emplace_back(meaning.first);
        }
    }
    return text::join(different, ", ");
}

}  // namespace pyext::repair
