#include "repair/source_edits.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/diagnostics.hpp"

namespace pyext::repair {
namespace {

constexpr std::string_view edited_mark = "\n/* pyext has edited this copy for a repair. */\n";
constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>=";

/// A member that has become a function of its struct.
struct Accessor {
    std::string_view types;  ///< As a compiler's message may name the struct.
    std::string_view member;
    std::string_view getter;
    std::string_view setter{};
};

constexpr std::string_view frame_types = "PyFrameObject _frame";
constexpr std::string_view dtype_types = "PyArray_Descr _PyArray_Descr";

constexpr auto accessors = std::to_array<Accessor>({
    {frame_types, "f_back", "pyext_frame_back"},
    {frame_types, "f_builtins", "pyext_frame_builtins"},
    {frame_types, "f_code", "pyext_frame_code"},
    {frame_types, "f_globals", "pyext_frame_globals"},
    {frame_types, "f_lineno", "PyFrame_GetLineNumber"},
    {"PyThreadState _ts", "frame", "pyext_thread_frame"},
    {dtype_types, "alignment", "pyext_dtype_alignment"},
    {dtype_types, "c_metadata", "PyDataType_C_METADATA"},
    {dtype_types, "elsize", "pyext_dtype_elsize", "PyDataType_SET_ELSIZE"},
    {dtype_types, "f", "PyDataType_GetArrFuncs"},
    {dtype_types, "fields", "PyDataType_FIELDS"},
    {dtype_types, "metadata", "PyDataType_METADATA"},
    {dtype_types, "names", "PyDataType_NAMES"},
    {dtype_types, "subarray", "PyDataType_SUBARRAY"},
});

/// A place that an error or one of its notes points at.
struct ErrorSite {
    long long line;
    long long column;
    std::string message;  ///< The error's.
};

std::map<std::string, std::vector<ErrorSite>> sites_by_file(std::string_view errors) {
    std::map<std::string, std::vector<ErrorSite>> sites;
    std::string message;
    for (const std::string& line : text::split(plain_text(errors), "\n")) {
        const Strings parts = text::split(line, ":");
        if (parts.size() < 5 || !text::to_integer(parts[1]) || !text::to_integer(parts[2])) {
            continue;
        }
        if (parts[3] != " note") {
            message = text::partition(line, " error: ").after;
        }
        if (!message.empty()) {
            sites[parts[0]].push_back(
                {*text::to_integer(parts[1]), *text::to_integer(parts[2]), message});
        }
    }
    return sites;
}

/// Whether the rest of the block gives its type to the object that is named before `close`. Until
/// then the head of that object may hold anything.
bool gets_type_later(const CTokens& tokens, std::size_t close) {
    for (std::size_t at = close; at < tokens.size() && !tokens.is_one_of(at, "} \n"); ++at) {
        const auto arguments = tokens.arguments(at + 1);
        if (!arguments.empty() && tokens[arguments.front().end - 1] == tokens[close - 1] &&
            (tokens.is_one_of(at, "Py_SET_TYPE PyObject_INIT PyObject_Init") ||
             (tokens[at] == "Py_TYPE" && tokens[arguments.front().end + 1] == "="))) {
            return true;
        }
        at = tokens[at] == "{" ? tokens.partner(at).value_or(at) : at;
    }
    return false;
}

/// `Py_SIZE(o) += n` becomes `PYEXT_ASSIGN(SIZE, (o), pyext_value += n)`.
void edit_assignment(const CTokens& tokens, std::size_t name, TextEdits& edits) {
    const auto close = tokens[name + 1] == "(" ? tokens.partner(name + 1) : std::nullopt;
    if (!close || tokens[name - 1] == "define") {
        return;
    }
    const bool is_first = tokens[*close + 1] == "=" &&
                          (tokens[name] == "Py_REFCNT"
                               ? tokens[*close + 2] == "1" && tokens.is_one_of(*close + 3, "; , )")
                               : gets_type_later(tokens, *close));
    const std::string start = std::string("PYEXT_ASSIGN(") + (is_first ? "FIRST_" : "") +
                              std::string(tokens[name].substr(3)) + ", ";
    if (tokens.is_one_of(name - 1, "++ --")) {
        edits.replace(tokens.start_of(name - 1), tokens.end_of(name), start);
        edits.insert(tokens.end_of(*close), ", " + std::string(tokens[name - 1]) + "pyext_value)");
    } else if (const bool is_step = tokens.is_one_of(*close + 1, "++ --");
               is_step || tokens.is_one_of(*close + 1, assignments)) {
        edits.replace(tokens.start_of(name), tokens.end_of(name), start);
        edits.insert(tokens.end_of(*close), ", pyext_value");
        edits.insert(tokens.end_of(is_step ? *close + 1 : tokens.end_of_expression(*close + 2) - 1),
                     ")");
    }
}

/// SWIG 4.3 asks whether the function returns nothing. Before, it took every None for that.
void edit_swig_outputs(const CTokens& tokens, TextEdits& edits) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "SWIG_Python_AppendOutput") {
            if (const auto arguments = tokens.arguments(at + 1); arguments.size() == 2) {
                edits.insert(tokens.start_of(arguments.back().end), ", 1");
            }
        }
    }
}

void edit_member(const CTokens& tokens, std::size_t arrow, const Accessor& accessor,
                 TextEdits& edits) {
    const auto first = tokens.start_of_operand(arrow);
    if (!first) {
        return;
    }
    const std::size_t next = arrow + 2;
    if (tokens[next] == "=" && !accessor.setter.empty()) {
        edits.insert(tokens.start_of(*first), std::string(accessor.setter) + "(");
        edits.replace(tokens.start_of(arrow), tokens.end_of(arrow + 1), "");
        edits.replace(tokens.start_of(next), tokens.end_of(next), ",");
        edits.insert(tokens.end_of(tokens.end_of_expression(next + 1) - 1), ")");
    } else if (!tokens.is_one_of(next, assignments) && !tokens.is_one_of(next, "++ --") &&
               !tokens.is_one_of(*first - 2, "Py_CLEAR Py_SETREF Py_XSETREF")) {
        edits.insert(tokens.start_of(*first), std::string(accessor.getter) + "(");
        edits.replace(tokens.start_of(arrow), tokens.end_of(arrow + 1), ")");
    }
}

/// Whether `site` is at this offset. GCC counts a tab as up to eight columns, and Clang as one.
bool points_at(const ErrorSite& site, std::string_view code, std::size_t offset) {
    const std::string_view before = text::rpartition(code.substr(0, offset), "\n").after;
    long long shown = 0;
    for (const char c : before) {
        shown += c == '\t' ? 8 - shown % 8 : (c & 0xC0) != 0x80 ? 1 : 0;
    }
    return site.column == shown + 1 || site.column == std::ssize(before) + 1;
}

/// Only where the compiler points, since another struct may have a member of the same name.
void edit_members(std::string_view code, const CTokens& tokens, const std::vector<ErrorSite>& sites,
                  TextEdits& edits) {
    long long line = 1;
    std::size_t counted = 0;
    // From the right, so that the getter of `a->f_back->f_code` comes before the one inside it.
    std::vector<std::pair<std::size_t, const Accessor*>> found;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const auto* const accessor =
            tokens[at] == "->" ? std::ranges::find(accessors, tokens[at + 1], &Accessor::member)
                               : accessors.end();
        if (accessor == accessors.end()) {
            continue;
        }
        line += std::ranges::count(code.substr(counted, tokens.start_of(at) - counted), '\n');
        counted = tokens.start_of(at);
        if (std::ranges::any_of(sites, [&](const ErrorSite& site) {
                return site.line == line &&
                       (points_at(site, code, counted) ||
                        points_at(site, code, tokens.start_of(at + 1))) &&
                       text::any_listed(accessor->types, [&](std::string_view type) {
                           return mentions_identifier(site.message, type);
                       });
            })) {
            found.emplace(found.begin(), at, accessor);
        }
    }
    for (const auto& [arrow, accessor] : found) {
        edit_member(tokens, arrow, *accessor, edits);
    }
}

}  // namespace

void edit_object_heads(const CTokens& tokens, int python, TextEdits& edits) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view word = tokens[at];
        if (word == "Py_REFCNT" || (word == "Py_SIZE" && python >= 11)) {
            edit_assignment(tokens, at, edits);
        } else if (word == "ob_digit" && python >= 12 && tokens.is_one_of(at - 1, "-> .") &&
                   tokens[at - 2] != "long_value") {
            edits.insert(tokens.start_of(at), "long_value.");
        } else if (word == "ob_size" && python >= 12 && tokens[at - 2] == "ob_base" &&
                   tokens[at - 3] == "->") {
            // An int has none now. An assignment to the result is for the next round.
            if (const auto first = tokens.start_of_operand(at - 3)) {
                edits.insert(tokens.start_of(*first), "Py_SIZE(");
                edits.replace(tokens.start_of(at - 3), tokens.end_of(at), ")");
            }
        } else if (word == "tp_print" && tokens.is_one_of(at - 1, "-> .") &&
                   tokens[at + 1] == "=" && tokens.is_one_of(at + 2, "0 NULL nullptr")) {
            // The member that has taken its place.
            edits.replace(tokens.start_of(at), tokens.end_of(at), "tp_vectorcall_offset");
            edits.replace(tokens.start_of(at + 2), tokens.end_of(at + 2), "0");
        }
    }
}

std::map<std::string, std::string> edits_for(std::string_view errors, int python,
                                             const std::string& root) {
    std::map<std::string, std::string> edited;
    for (const auto& [file, sites] : sites_by_file(errors)) {
        const auto says = [&](std::string_view pieces) {
            return std::ranges::any_of(sites, [&](const ErrorSite& site) {
                return text::any_listed(
                    pieces, [&](auto piece) { return text::contains(site.message, piece); });
            });
        };
        if (!path::is_within(path::real(file), root)) {
            continue;
        }
        const std::string code = os::read_regular_file(file);
        const CTokens tokens(code);
        TextEdits edits;
        if (says("lvalue assignable 'ob_digit' 'ob_size' 'tp_print'")) {
            edit_object_heads(tokens, python, edits);
        }
        // Clang does not name the function.
        if (says("arguments SWIG_Python_AppendOutput") && text::contains(code, "int is_void")) {
            edit_swig_outputs(tokens, edits);
        }
        edit_members(code, tokens, sites, edits);
        if (!edits.empty()) {
            edited[path::real(file)] = edits.applied_to(code);
        }
    }
    return edited;
}

std::string editable_folder(const ipc::Record& attempt) {
    return attempt.copy_prefix.empty() ? "" : path::real(attempt.copy_prefix);
}

void save_edited(const std::string& file, std::string code) {
    constexpr std::int64_t second = 1'000'000'000;
    const os::FileStatus before = os::status(file);
    if (!code.ends_with(edited_mark)) {
        code += edited_mark;
    }
    os::publish_file(file, code, before.mode);
    const timespec modified{before.modified_ns / second, before.modified_ns % second};
    const std::array times{modified, modified};
    ::utimensat(AT_FDCWD, file.c_str(), times.data(), 0);
}

bool is_edited(const std::string& file) {
    return os::read_regular_file(file).ends_with(edited_mark);
}

}  // namespace pyext::repair
