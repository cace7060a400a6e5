#include "repair/length_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/c_tokens.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/compiler_questions.hpp"
#include "repair/diagnostics.hpp"

namespace pyext::repair {
namespace {

constexpr int first_without_wide_units = 12;
/// Before, a `#` without PY_SSIZE_T_CLEAN raised. Now its length is a Py_ssize_t in any case.
constexpr int first_always_clean = 13;

struct FormatFunction {
    std::string_view name;
    std::size_t format;  ///< The index of that argument,
    std::size_t values;  ///< and of the first that it describes; 0 for a `va_list`.

    [[nodiscard]] bool parses() const { return name.starts_with("PyArg_"); }
};

constexpr auto format_functions = std::to_array<FormatFunction>({
    {"PyArg_Parse", 1, 2},
    {"PyArg_ParseTuple", 1, 2},
    {"PyArg_ParseTupleAndKeywords", 2, 4},
    {"PyArg_VaParse", 1, 0},
    {"PyArg_VaParseTupleAndKeywords", 2, 0},
    {"Py_BuildValue", 0, 1},
    {"Py_VaBuildValue", 0, 0},
    {"PyObject_CallFunction", 1, 2},
    {"PyObject_CallMethod", 2, 3},
    {"PyEval_CallFunction", 1, 2},
    {"PyEval_CallMethod", 2, 3},
});

const FormatFunction* format_function(std::string_view name) {
    if (name.starts_with("_Py") && name.ends_with("_SizeT")) {
        name = text::rpartition(name.substr(1), "_").before;
    }
    const auto* const row = name.starts_with("Py")
                                ? std::ranges::find(format_functions, name, &FormatFunction::name)
                                : format_functions.end();
    return row == format_functions.end() ? nullptr : row;
}

bool is_format_with_length(std::string_view text) {
    const std::size_t mark = text.find('#');
    return mark != std::string_view::npos && mark > 0 &&
           text::contains("syzuUZt", text.substr(mark - 1, 1)) &&
           text.find_first_not_of("sSyYuUzZwbBhHiIlkLKncCfdDONpet!&*|$()[]{}:, ") == mark;
}

struct FormatCall {
    const FormatFunction* function;
    std::vector<TokenRange> arguments;
    std::optional<std::string> units;  ///< Nothing unless the format is a literal.

    [[nodiscard]] bool has_wide_unit() const {
        return function->parses() && units && units->find_first_of("uZ") != std::string::npos;
    }
};

std::vector<FormatCall> format_calls(const CTokens& tokens) {
    std::vector<FormatCall> calls;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const FormatFunction* const function = format_function(tokens[at]);
        FormatCall call{function,
                        function != nullptr ? tokens.arguments(at + 1) : std::vector<TokenRange>()};
        if (function == nullptr || call.arguments.size() <= function->format ||
            tokens[call.arguments[function->format].first] == "const") {
            continue;  // Not even a call, but Python's declaration.
        }
        call.units = tokens.literal(call.arguments[function->format]);
        if (call.units && function->parses()) {
            call.units->resize(std::min(call.units->find_first_of(":;"), call.units->size()));
        }
        calls.push_back(std::move(call));
    }
    return calls;
}

/// A format with `#` that reaches its function through a variable or a function of the project's.
struct LooseFormat {
    std::string text;
    /// If it is an argument of a call, the arguments after it.
    std::vector<TokenRange> following{};
};

std::vector<TokenRange> arguments_after(const CTokens& tokens, std::size_t comma) {
    std::vector<TokenRange> found;
    while (tokens[comma] == ",") {
        found.push_back({comma + 1, tokens.end_of_expression(comma + 1)});
        comma = found.back().end;
    }
    return tokens[comma] == ")" ? found : std::vector<TokenRange>();
}

std::vector<LooseFormat> loose_formats(const CTokens& tokens,
                                       const std::vector<FormatCall>& calls) {
    std::vector<LooseFormat> found;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::size_t first = at;
        while (tokens.is(at, Token::Kind::string)) {
            ++at;
        }
        const auto holds_it = [&](const FormatCall& call) {
            const TokenRange format = call.arguments[call.function->format];
            return call.units && format.first <= first && first < format.end;
        };
        if (const auto text = tokens.literal({first, at});
            text && is_format_with_length(*text) && std::ranges::none_of(calls, holds_it)) {
            found.push_back({*text, arguments_after(tokens, at)});
        }
    }
    return found;
}

/// One character for each argument that `format` describes.
std::string argument_units(const FormatFunction& function, std::string_view format) {
    std::string units(function.parses() ? format.substr(0, format.find_first_of(":;")) : format);
    std::erase_if(units, [](char unit) {
        return !text::is_alpha(unit) && !text::contains("#!&", {&unit, 1});
    });
    return units;
}

/// Asks the compiler whether lengths have the size of a pointer, by an assertion before each in the
/// preprocessed code.
class LengthCheck {
public:
    /// The conversion goes by the type of an argument, and so is misled by one behind a cast.
    enum class Lengths : std::uint8_t { plain, behind_casts, all };

    LengthCheck(std::string_view code, const CTokens& tokens, Lengths which)
        : code_(code), tokens_(tokens), which_(which) {}

    /// False if `values` are too few for these `argument_units`.
    bool add(const FormatFunction& function, std::string_view units,
             std::span<const TokenRange> values) {
        if (values.size() < units.size()) {
            return false;
        }
        for (std::size_t at = units.find('#'); at != std::string_view::npos;
             at = units.find('#', at + 1)) {
            const std::size_t first = function.parses() ? after_cast(values[at]) : values[at].first;
            const bool is_cast = first != values[at].first;
            if (which_ == (is_cast ? Lengths::plain : Lengths::behind_casts)) {
                continue;
            }
            const std::size_t start = tokens_.end_of(first - 1);
            const std::string_view length =
                code_.substr(start, tokens_.start_of(values[at].end) - start);
            edits_.insert(tokens_.end_of(values[at].first - 1),
                          fmt::format("(char(*)[sizeof({}({}\n)) == sizeof(void*) ? 1 : -1])0, ",
                                      function.parses() ? "*" : "+", length));
        }
        return true;
    }

    /// A format in a variable may be any of the `loose` ones.
    void add(const FormatCall& call, const std::vector<LooseFormat>& loose) {
        const FormatFunction& function = *call.function;
        const auto values =
            std::span(call.arguments).subspan(std::min(function.values, call.arguments.size()));
        for (const LooseFormat& format :
             call.units ? std::vector{LooseFormat{*call.units}} : loose) {
            add(function, argument_units(function, format.text), values);
        }
    }

    /// For a function that takes a `va_list`: the lengths are the last arguments of the calls that
    /// have a format. False if some format is in no such call.
    bool add_callers(const FormatFunction& function, const std::vector<LooseFormat>& loose) {
        bool has_all = true;
        for (const auto& [format, following] : loose) {
            const std::string units = argument_units(function, format);
            has_all &= add(function, units,
                           std::span(following).last(std::min(units.size(), following.size())));
        }
        return has_all;
    }

    [[nodiscard]] bool finds_narrow(Strings argv, const std::string& source) const {
        if (edits_.empty()) {
            return false;
        }
        const os::TemporaryDirectory folder;
        const std::string file =
            path::join(folder.path(), compiles_cxx(argv, source) ? "lengths.ii" : "lengths.i");
        os::write_file(file, edits_.applied_to(code_));
        std::ranges::replace(argv, source, file);
        return std::ranges::any_of(
            read_diagnostics(ask_compiler(argv, {"-fsyntax-only", "-w"}).errors),
            [](const Diagnostic& each) { return text::contains(each.message, "negative"); });
    }

private:
    /// The `&` of `(void *)&length`, and the first token of anything else.
    [[nodiscard]] std::size_t after_cast(TokenRange place) const {
        const std::size_t close = tokens_.partner(place.first).value_or(place.first);
        const bool is_misleading = tokens_[place.first] == "(" && tokens_[close + 1] == "&" &&
                                   !tokens_.is_one_of(close - 2, "int unsigned");
        return is_misleading ? close + 1 : place.first;
    }

    std::string_view code_;
    const CTokens& tokens_;
    Lengths which_;
    TextEdits edits_;
};

struct PreprocessedSource {
    const Strings& argv;
    const std::string& source;
    std::string_view code;
    const CTokens& tokens;
    const std::vector<FormatCall>& calls;
};

FormatFault length_fault_of(const PreprocessedSource& compile, int python, bool is_old) {
    const auto& [argv, source, code, tokens, calls] = compile;
    const std::vector<LooseFormat> loose = loose_formats(tokens, calls);
    LengthCheck direct(code, tokens, LengthCheck::Lengths::plain);
    LengthCheck cast(code, tokens, LengthCheck::Lengths::behind_casts);
    LengthCheck listed(code, tokens, LengthCheck::Lengths::all);
    bool has_direct = false;
    bool has_listed = false;
    bool has_unseen = false;
    for (const FormatCall& call : calls) {
        if (call.units ? !text::contains(*call.units, "#") : loose.empty()) {
            continue;
        }
        if (call.function->values != 0) {
            has_direct = true;
            direct.add(call, loose);
            cast.add(call, loose);
        } else {
            has_listed = true;
            has_unseen |= call.units || !listed.add_callers(*call.function, loose);
        }
    }
    const bool always_raises = python < first_always_clean;
    if (has_listed &&
        (always_raises || (has_unseen && is_old) || listed.finds_narrow(argv, source))) {
        return FormatFault::hidden_lengths;
    }
    if (cast.finds_narrow(argv, source)) {
        return FormatFault::cast_lengths;
    }
    return has_direct && (always_raises || direct.finds_narrow(argv, source))
               ? FormatFault::int_lengths
               : FormatFault::none;
}

bool starts_clean(const CTokens& tokens) {
    for (std::size_t at = 0; at < tokens.size() && !tokens.is_one_of(at, "include if ifdef");
         ++at) {
        if (tokens[at] == "define" && tokens[at + 1] == "PY_SSIZE_T_CLEAN") {
            return true;
        }
    }
    return false;
}

std::string without_definitions(std::string_view code) {
    std::string kept;
    for (const std::string& line : text::split(code, "\n")) {
        kept += line.starts_with("#define ") || line.starts_with("#undef ") ? "\n" : line + "\n";
    }
    return kept;
}

bool has_length_constant(std::string_view constants) {
    for (std::size_t at = constants.find('#'); at != std::string_view::npos;
         at = constants.find('#', at + 1)) {
        // Another constant may end right before a format.
        if (at > 0 && is_format_with_length(constants.substr(at - 1, 2)) &&
            (at == 1 || constants[at - 2] == '\0' ||
             is_format_with_length(constants.substr(at - 2, 3)) || constants[at - 2] == '#' ||
             !text::is_alnum(constants[at - 2]))) {
            return true;
        }
    }
    return false;
}

}  // namespace

bool may_have_format_fault(const Strings& symbols, std::string_view constants,
                           std::string_view source, int python) {
    const auto uses = [&](std::string_view start) {
        return std::ranges::any_of(symbols, [&](const std::string& symbol) {
            return symbol.starts_with(start) && format_function(symbol) != nullptr;
        });
    };
    // The text of a short array is in the machine code, and not among the constants.
    const bool may_have_lengths =
        uses("Py") && (has_length_constant(constants) || text::contains(source, "#\"") ||
                       text::contains(source, "#:"));
    const bool may_be_wide =
        python >= first_without_wide_units && (uses("PyArg") || uses("_PyArg"));
    if (!may_have_lengths && !may_be_wide) {
        return false;
    }
    const CTokens tokens(source);
    const auto is_or_hides_wide = [](const FormatCall& call) {
        return call.has_wide_unit() || (call.function->parses() && !call.units);
    };
    return (may_have_lengths && !starts_clean(tokens)) ||
           (may_be_wide && std::ranges::any_of(format_calls(tokens), is_or_hides_wide));
}

FormatFault format_fault_of(const Strings& argv, const std::string& source, int python,
                            bool is_old) {
    const std::string with_macros = ask_compiler(argv, {"-E", "-dD"}).output;
    const std::string code = without_definitions(with_macros);
    const CTokens tokens(code);
    const std::vector<FormatCall> calls = format_calls(tokens);
    const bool is_clean =
        with_macros.find("#define PY_SSIZE_T_CLEAN") < with_macros.find("#define Py_PYTHON_H");
    const bool is_wide = python >= first_without_wide_units &&
                         std::ranges::any_of(calls, &FormatCall::has_wide_unit);
    const FormatFault fault =
        is_clean ? FormatFault::none
                 : length_fault_of({argv, source, code, tokens, calls}, python, is_old || is_wide);
    return is_wide && (fault == FormatFault::none || fault == FormatFault::int_lengths)
               ? FormatFault::wide_strings
               : fault;
}

}  // namespace pyext::repair
