#include "repair/c_api.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "os/text.hpp"

namespace pyext::repair {
namespace {

enum class Library : std::uint8_t { python, numpy, glibc };
enum class Fate : std::uint8_t { restored, edited, lost };

struct Removals {
    Library library;
    int minor;  ///< Of the first release without them.
    Fate fate;
    std::string_view names;  ///< Also headers, `STRUCT.MEMBER`, and `MACRO=` for assigning to it.
};

using enum Library;
using enum Fate;

/// The first row that has a name counts.
// clang-format off
constexpr auto api_removals = std::to_array<Removals>({
    // What comparing names does not show, and what src/repair/source_edits.cpp mends.
    {python, 9, edited, "_typeobject.tp_print"},
    {python, 10, edited, "Py_REFCNT="},
    {python, 11, restored, "Py_TYPE="},
    {python, 11, edited, "Py_SIZE= _ts.frame _frame.f_back _frame.f_builtins _frame.f_code _frame.f_globals _frame.f_lineno"},
    {python, 11, lost, "_frame.f_blockstack _frame.f_gen _frame.f_iblock _frame.f_lasti _frame.f_locals _frame.f_localsplus "
                       "_frame.f_stackdepth _frame.f_state _frame.f_trace _frame.f_trace_lines _frame.f_trace_opcodes _frame.f_valuestack"},
    {python, 12, edited, "_longobject.ob_digit _longobject.ob_size"},
    {numpy, 0, edited, "_PyArray_Descr.alignment _PyArray_Descr.c_metadata _PyArray_Descr.elsize _PyArray_Descr.f "
                       "_PyArray_Descr.fields _PyArray_Descr.metadata _PyArray_Descr.names _PyArray_Descr.subarray"},
    {numpy, 0, lost, "_PyArray_Descr.flags PyArray_ArrFuncs.fastclip PyArray_ArrFuncs.fastputmask PyArray_ArrFuncs.fasttake"},
    {glibc, 26, restored, "xlocale.h"},
    {glibc, 28, restored, "libio.h"},
    {glibc, 28, lost, "_G_config.h ustat.h sys/ustat.h"},
    {glibc, 30, restored, "stropts.h"},
    {glibc, 30, lost, "I_PUSH I_POP I_FIND I_FLUSH isastream getmsg putmsg"},
    {glibc, 31, lost, "stime"},
    {glibc, 32, restored, "sys/sysctl.h"},
    {glibc, 32, lost, "sysctl sys_errlist sys_nerr sys_siglist _sys_siglist"},
    {glibc, 33, lost, "sys/vtimes.h"},
    {glibc, 34, lost, "__malloc_hook __realloc_hook __free_hook __memalign_hook"},
    {glibc, 42, lost, "termio.h"},
#include "repair/removed_api.inc"
});
// clang-format on

const Removals* row_of(std::string_view name) {
    static const auto rows = [] {
        std::unordered_map<std::string_view, const Removals*> by_name;
        for (const Removals& row : api_removals) {
            static_cast<void>(text::any_listed(row.names, [&](std::string_view each) {
                by_name.emplace(each, &row);
                return false;
            }));
        }
        return by_name;
    }();
    const auto found = rows.find(name);
    return found == rows.end() ? nullptr : found->second;
}

std::optional<ApiRemoval> removal_of(std::string_view name, std::string use) {
    const Removals* const row = row_of(name);
    if (row == nullptr) {
        return std::nullopt;
    }
    ApiRemoval removal{std::move(use)};
    Id repair = Id::c_api;
    if (row->library == python) {
        removal.python = row->minor;
    } else {
        repair = row->library == numpy ? Id::numpy_api : Id::glibc_headers;
        removal.library =
            (row->library == numpy ? "numpy 2." : "glibc 2.") + std::to_string(row->minor);
    }
    if (row->fate != lost) {
        removal.repair = repair;
    }
    return removal;
}

std::optional<ApiRemoval> removal_of_assignment(std::string_view macro) {
    return removal_of(std::string(macro) + "=", "assigns to " + std::string(macro) + "()");
}

/// The names and numbers in `text`.
Strings words_in(std::string text) {
    std::ranges::replace_if(text, [](char c) { return !text::is_alnum(c) && c != '_'; }, ' ');
    return text::split(text);
}

/// `members` are candidates, and the message names the struct by its tag, its typedef or both.
std::optional<ApiRemoval> removal_of_member(const std::string& message, const Strings& members) {
    const auto tag_of = [](const std::string& type) -> std::string {
        return type == "PyThreadState"   ? "_ts"
               : type == "PyFrameObject" ? "_frame"
               : type == "PyArray_Descr" ? "_PyArray_Descr"
               : type == "PyTypeObject"  ? "_typeobject"
                                         : type;
    };
    std::optional<ApiRemoval> found;
    for (const std::string& type : words_in(message)) {
        for (const std::string& member : members) {
            auto removal = removal_of(tag_of(type) + "." + member, "uses the field " + member);
            if (removal && (!found || found->repair)) {
                found = std::move(removal);
            }
        }
    }
    return found;
}

/// Since numpy 2.3 its accessors are functions, which take no other pointer than an array's.
bool passes_object_for_array(const Diagnostic& diagnostic) {
    const std::string both = diagnostic.message + diagnostic.details;
    return text::any_listed("incompatible convert",
                            [&](auto word) { return text::contains(both, word); }) &&
           text::contains(both, "const PyArrayObject") && text::contains(both, "numpy/ndarray");
}

std::optional<ApiRemoval> removal_of_signature(const Strings& words) {
    for (const std::string& word : words) {
        if (auto removal = removal_of(word + "()", "uses the old " + word)) {
            return removal;
        }
    }
    return std::nullopt;
}

std::optional<ApiRemoval> find_removal(const Diagnostic& diagnostic) {
    const std::string& message = diagnostic.message;
    const auto says = [&](std::string_view words) { return text::contains(message, words); };
    const std::string code(text::partition(diagnostic.details, "^").before);
    if (says("lvalue required") || says("not assignable")) {
        // In `Py_SIZE(a) = Py_TYPE(b)->n` it is the first.
        for (const std::string& word : words_in(code)) {
            if (auto removal = removal_of_assignment(word)) {
                return removal;
            }
        }
    }
    if (says("no member named 'ob_size'") && text::contains(code, "ob_base")) {
        return removal_of("_longobject.ob_size", "uses the field ob_size of an int");
    }
    if (says("no member named '") || says("field designator '") || says("unknown field '")) {
        const std::string_view rest =
            text::partition(message, says("named '") ? "named '" : "'").after;
        return removal_of_member(message, {std::string(text::partition(rest, "'").before)});
    }
    if (says("incomplete") && (says("PyFrameObject") || says("_frame'"))) {
        return removal_of_member(message, words_in(code))
            .value_or(ApiRemoval{"reads the fields of a frame", 11});
    }
    if (passes_object_for_array(diagnostic)) {
        return ApiRemoval{"gives numpy's accessors any object", 0, "numpy 2.3", Id::numpy_api};
    }
    if (says("too few arguments") || says("too many arguments") || says("no matching function")) {
        // Clang names the function only in the code that it shows.
        return removal_of_signature(words_in(says("'") ? message : code));
    }
    if (says(": No such file") || says("file not found")) {
        return removal_of_name(says("'") ? diagnostic.quoted_name()
                                         : text::partition(message, ":").before);
    }
    const bool is_unknown = text::any_listed("declar unknown name", says);
    return is_unknown && !says("redeclar")
               ? removal_of_name(text::rpartition(diagnostic.quoted_name(), ":").after)
               : std::nullopt;
}

}  // namespace

std::string ApiRemoval::release() const {
    return library.empty() ? "Python 3." + std::to_string(python) : library;
}

Applied ApiRemoval::as_repair() const { return {repair.value(), use + " since " + release()}; }

std::optional<ApiRemoval> removal_of_name(std::string_view name) {
    return removal_of(name, "uses " + std::string(name));
}

std::optional<ApiRemoval> removal_in_line(std::string_view line) {
    const auto is_in_name = [](char c) { return text::is_alnum(c) || c == '_'; };
    for (std::size_t at = line.find("Py"); at != std::string_view::npos; at = line.find("Py", at)) {
        while (at > 0 && is_in_name(line[at - 1])) {
            --at;
        }
        const std::string_view rest = line.substr(at);
        const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_in_name));
        const std::string_view after = text::lstrip(text::partition(rest, ")").after);
        const bool is_assigned = text::strip(line.substr(0, at)).empty() && after.starts_with("= ");
        if (auto removal = is_assigned ? removal_of_assignment(name) : removal_of_name(name);
            removal && removal->python != 0) {
            return removal;
        }
        at += name.size();
    }
    return std::nullopt;
}

std::optional<ApiRemoval> removal_behind(const Diagnostic& diagnostic, int python) {
    auto removal = find_removal(diagnostic);
    return removal && removal->python <= python ? removal : std::nullopt;
}

std::vector<ApiRemoval> removals_behind(std::string_view errors, int python) {
    std::vector<ApiRemoval> found;
    for (const Diagnostic& each : read_diagnostics(errors)) {
        if (each.is_error || each.option() == "implicit-function-declaration") {
            if (auto removal = removal_behind(each, python)) {
                found.push_back(std::move(*removal));
            }
        }
    }
    return found;
}

std::optional<Applied> repair_for_symbols(const Strings& symbols,
                                          const std::vector<Applied>& applied) {
    const auto comes_back = [](const std::string& symbol) {
        return removal_of_name(symbol).value_or(ApiRemoval{}).repair == Id::c_api;
    };
    if (symbols.empty() || restores_c_api(applied) || !std::ranges::all_of(symbols, comes_back)) {
        return std::nullopt;
    }
    return removal_of_name(symbols.front())->as_repair();
}

bool restores_c_api(const std::vector<Applied>& applied) {
    return has(applied, Id::c_api) || has(applied, Id::cython_c);
}

}  // namespace pyext::repair
