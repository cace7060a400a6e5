#include "repair/length_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/c_tokens.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/compiler_questions.hpp"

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

/// Whether there is a format with `#` that reaches its function through a variable.
bool has_indirect_length(const CTokens& tokens, const std::vector<FormatCall>& calls) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto holds_it = [&](const FormatCall& call) {
            const TokenRange format = call.arguments[call.function->format];
            return call.units && format.first <= at && at < format.end;
        };
        if (tokens.is(at, Token::Kind::string) &&
            is_format_with_length(text::strip(tokens[at], "\"")) &&
            std::ranges::none_of(calls, holds_it)) {
            return true;
        }
    }
    return false;
}

/// Makes `call` fail to compile unless each of its lengths has the size of a pointer.
void assert_lengths(std::string_view code, const CTokens& tokens, const FormatCall& call,
                    TextEdits& edits) {
    std::size_t index = call.function->values;
    for (const char unit : call.units.value_or("")) {
        if (unit == '#' && index < call.arguments.size()) {
            const std::size_t start = tokens.end_of(call.arguments[index].first - 1);
            const std::size_t end = tokens.start_of(call.arguments[index].end);
            edits.insert(
                start,
                fmt::format("(char(*)[sizeof({}({}\n)) == sizeof(void*) ? 1 : -1])0, ",
                            call.function->parses() ? "*" : "+", code.substr(start, end - start)));
        }
        index += text::is_alpha(unit) || text::contains("#!&", {&unit, 1}) ? 1 : 0;
    }
}

/// The compiler says, from the preprocessed `code` with an assertion for each length.
bool has_narrow_length(Strings argv, const std::string& source, std::string_view code,
                       const CTokens& tokens, const std::vector<FormatCall>& calls) {
    TextEdits edits;
    for (const FormatCall& call : calls) {
        assert_lengths(code, tokens, call, edits);
    }
    if (edits.empty()) {
        return false;
    }
    const os::TemporaryDirectory folder;
    const std::string file =
        path::join(folder.path(), compiles_cxx(argv, source) ? "lengths.ii" : "lengths.i");
    os::write_file(file, edits.applied_to(code));
    std::ranges::replace(argv, source, file);
    return text::contains(ask_compiler(argv, {"-fsyntax-only", "-w"}).errors, "negative");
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
    const bool may_have_lengths = uses("Py") && has_length_constant(constants);
    const bool may_be_wide =
        python >= first_without_wide_units && (uses("PyArg") || uses("_PyArg"));
    if (!may_have_lengths && !may_be_wide) {
        return false;
    }
    const CTokens tokens(source);
    return (may_have_lengths && !starts_clean(tokens)) ||
           (may_be_wide && std::ranges::any_of(format_calls(tokens), &FormatCall::has_wide_unit));
}

FormatFault format_fault_of(const Strings& argv, const std::string& source, int python) {
    const std::string with_macros = ask_compiler(argv, {"-E", "-dD"}).output;
    const std::string code = without_definitions(with_macros);
    const CTokens tokens(code);
    const std::vector<FormatCall> calls = format_calls(tokens);
    if (python >= first_without_wide_units &&
        std::ranges::any_of(calls, &FormatCall::has_wide_unit)) {
        return FormatFault::wide_strings;
    }
    if (with_macros.find("#define PY_SSIZE_T_CLEAN") < with_macros.find("#define Py_PYTHON_H")) {
        return FormatFault::none;
    }
    const bool is_indirect = has_indirect_length(tokens, calls);
    FormatFault fault = FormatFault::none;
    for (const FormatCall& call : calls) {
        const bool has_length = call.units ? text::contains(*call.units, "#") : is_indirect;
        if (has_length && call.function->values == 0) {
            return FormatFault::hidden_lengths;
        }
        if (has_length && (python < first_always_clean || !call.units)) {
            fault = FormatFault::int_lengths;
        }
    }
    return fault == FormatFault::none && has_narrow_length(argv, source, code, tokens, calls)
               ? FormatFault::int_lengths
               : fault;
}

}  // namespace pyext::repair
