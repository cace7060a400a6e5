#include "repair/compile_repairs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "os/environment.hpp"
#include "os/path.hpp"
#include "repair/compiler_questions.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnostics.hpp"
#include "repair/undeclared.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::repair {
namespace {

using Flags = std::set<std::string>;

constexpr std::string_view c_warnings =
    "implicit-function-declaration implicit-int int-conversion incompatible-pointer-types "
    "incompatible-function-pointer-types return-mismatch return-type "
    "declaration-missing-parameter-type";
constexpr std::string_view cxx_warnings =
    "narrowing c++11-narrowing c++11-narrowing-const-reference template-body changes-meaning "
    "register dynamic-exception-spec enum-constexpr-conversion reserved-user-defined-literal "
    "missing-template-arg-list-after-template-kw";

struct Header {
    std::string_view file;
    std::string_view names;
};

/// For Clang, and for the names of which GCC does not say where they are.
// clang-format off
constexpr auto standard_headers = std::to_array<Header>({
    {"cstdint", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t intmax_t uintmax_t UINT32_MAX UINT64_MAX INT32_MAX INT64_MAX SIZE_MAX"},
    {"cstddef", "size_t ptrdiff_t"},
    {"cstdio", "printf fprintf snprintf sprintf sscanf FILE stderr EOF"},
    {"cstdlib", "malloc calloc realloc free abort exit atoi atof strtol getenv"},
    {"cstring", "memcpy memset memcmp memmove strlen strcmp strncmp strcpy strchr"},
    {"climits", "INT_MAX INT_MIN UINT_MAX LONG_MAX CHAR_BIT"},
    {"cassert", "assert"},
    {"cmath", "sqrt pow fabs floor ceil isnan isinf"},
    {"ctime", "time_t clock_t"},
    {"algorithm", "sort stable_sort find find_if count_if remove_if reverse transform max_element min_element lower_bound upper_bound for_each all_of any_of unique"},
    {"array", "array"},
    {"functional", "function bind"},
    {"iterator", "back_inserter ostream_iterator istream_iterator"},
    {"limits", "numeric_limits"},
    {"memory", "unique_ptr shared_ptr make_shared make_unique"},
    {"mutex", "mutex lock_guard unique_lock"},
    {"numeric", "accumulate iota"},
    {"stdexcept", "runtime_error logic_error invalid_argument out_of_range length_error"},
    {"string", "string to_string"},
    {"thread", "thread this_thread"},
    {"utility", "exchange as_const"},
});

/// Cython defined the first of each pair as the second, until it dropped Python 2.
constexpr auto python2_macros = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"PyInt_AS_LONG", "PyLong_AsLong"}, {"PyIntObject", "PyLongObject"}, {"PyNumber_Int", "PyNumber_Long"},
    {"PyString_Check", "PyUnicode_Check"}, {"PyString_CheckExact", "PyUnicode_CheckExact"},
    {"PyString_Type", "PyUnicode_Type"}, {"PyStringObject", "PyUnicodeObject"},
    {"PyBaseString_Type", "PyUnicode_Type"},
});
// clang-format on

bool is_listed(std::string_view names, std::string_view name) {
    return text::any_listed(names, [&](std::string_view each) { return each == name; });
}

void add_missing_header(Flags& flags, const Diagnostic& error) {
    const std::string note(text::partition(error.details, "is defined in header '<").after);
    if (!note.empty()) {
        flags.insert("-include" + std::string(text::partition(note, ">").before));
        return;
    }
    const std::string_view name = text::rpartition(error.quoted_name(), ":").after;
    const auto says = [&](std::string_view words) { return text::contains(error.message, words); };
    if (std::ranges::any_of(text::split("not declared|not been declared|not name a|not a member of "
                                        "'std'|undeclared|unknown type|in namespace 'std'",
                                        "|"),
                            says)) {
        for (const Header& header : standard_headers) {
            if (is_listed(header.names, name)) {
                flags.insert("-include" + std::string(header.file));
            }
        }
    }
}

void add_python2_macro(Flags& flags, const Diagnostic& error) {
    const std::string name(error.quoted_name());
    const auto* const row = std::ranges::find(
        python2_macros, name, &std::pair<std::string_view, std::string_view>::first);
    if (row != python2_macros.end()) {
        flags.insert("-D" + name + "=" + std::string(row->second));
    } else if (name.starts_with("PyInt_")) {
        flags.insert("-D" + name + "=" + text::replace(name, "PyInt_", "PyLong_"));
    }
}

struct FailedCompile {
    const Strings& argv;
    std::string source;
    bool is_cxx;
    std::vector<Diagnostic> errors;
    const Strings& user_flags;
    bool lacks_header = std::ranges::any_of(
        errors, [this](const Diagnostic& each) { return !flag_to_declare(each, argv).empty(); });
    bool is_cython_output = cython_version_of(source).has_value();

    [[nodiscard]] bool is_users(const std::string& flag) const {
        return text::is_among(flag, user_flags);
    }

    /// Whether it is the user who wants this warning to be an error.
    [[nodiscard]] bool is_users_error(const std::string& option) const {
        return is_users("-Werror") || is_users("-Werror=" + option);
    }

    /// The project's flags that make an error of this warning.
    [[nodiscard]] Flags projects_flags_for(const std::string& option) const {
        Flags flags;
        for (const std::string& word : argv) {
            if ((word == "-Werror" || word == "-Werror=" + option) && !is_users_error(option)) {
                flags.insert(word);
            }
        }
        return flags;
    }

    /// A header that comes before the source's own lines must not take its features away.
    void add_header_of_function(Flags& flags, const Diagnostic& call) const {
        const std::string flag = flag_to_declare(call, argv);
        if (flag.empty() || is_users_error(call.option())) {
            return;
        }
        if (flags.empty() &&
            text::contains(ask_compiler(argv, {"-E", "-dM"}).output, "#define _GNU_SOURCE")) {
            flags.insert("-D_GNU_SOURCE");
        }
        flags.insert(flag);
    }

    [[nodiscard]] std::string standard() const {
        const auto last = std::find_if(argv.rbegin(), argv.rend(), [](const std::string& word) {
            return word.starts_with("-std=") || word == "-ansi";
        });
        return last == argv.rend() ? "" : *last;
    }

    /// Whether a row with fixed flags suits this language and the standard that is asked for.
    [[nodiscard]] bool suits(Id repair) const {
        const std::string asked = standard();
        const auto asks_for = [&](std::string_view years) {
            return !is_users(asked) && text::any_listed(years, [&](std::string_view year) {
                return asked.ends_with(year);
            });
        };
        return (repair == Id::c23 && !is_cxx && asked.empty()) ||
               (repair == Id::old_c && !is_cxx && asks_for("89 90 ansi")) ||
               (repair == Id::cxx17 && is_cxx && asked.empty()) ||
               (repair == Id::old_cxx && is_cxx && asks_for("98 03 0x 11 1y 14 ansi"));
    }

    void add_leniency(Flags& flags, const Diagnostic& error) const {
        const std::string option = error.option();
        // Such a call gets its header first, so that a lenient flag does not let it through.
        if (is_users_error(option) || lacks_header) {
            return;
        }
        if (is_listed(is_cxx ? cxx_warnings : c_warnings, option)) {
            flags.insert((is_cxx ? "-Wno-" : "-Wno-error=") + option);
        } else if (is_cxx && option == "-fpermissive") {
            flags.insert(option);
        }
    }

    [[nodiscard]] std::optional<Flags> flags_of(const Repair& repair) const {
        Flags flags;
        for (const Diagnostic& error : errors) {
            const std::string option = error.option();
            // The source lines of an error may have any of the words in them.
            const bool is_shown =
                repair.is_shown_by(error.message) ||
                (repair.id == Id::c23 && text::contains(error.details, "-std=c23"));
            if (is_shown && suits(repair.id)) {
                return Flags{std::string(repair.action.argument)};
            }
            if (repair.id == Id::werror && is_shown && !projects_flags_for(option).empty()) {
                return projects_flags_for(option);
            }
            if (repair.id == (is_cxx ? Id::cxx_warnings : Id::c_warnings)) {
                add_leniency(flags, error);
            } else if (repair.id == Id::missing_include && is_cxx) {
                add_missing_header(flags, error);
            } else if (repair.id == Id::missing_include) {
                add_header_of_function(flags, error);
            } else if (repair.id == Id::cython_macros && is_cython_output) {
                add_python2_macro(flags, error);
            }
        }
        std::erase_if(flags, [&](const std::string& flag) { return text::is_among(flag, argv); });
        return flags.empty() ? std::nullopt : std::optional(flags);
    }
};

/// What a repair of this one command has for its subject.
std::optional<std::string> subject_of(const Strings& argv) {
    if (const auto source = compiled_source(argv) ? compiled_source(argv) : fortran_source(argv)) {
        return path::relative(*source);
    }
    const auto module = linked_module(argv);
    return module ? std::optional(path::basename(*module)) : std::nullopt;
}

std::optional<Applied> next_fortran_repair(const Strings& argv, std::string_view errors) {
    const Repair& row = Applied{Id::fortran}.row();
    const std::string flags(row.action.argument);
    if (!fortran_source(argv) || !row.is_shown_by(plain_text(errors)) ||
        text::is_among(text::split(flags).back(), argv)) {
        return std::nullopt;
    }
    return Applied{row.id, subject_of(argv).value(), flags};
}

}  // namespace

bool compiles_cxx(const Strings& argv, const std::string& source) {
    return toolchain::is_cxx_source(source) || text::contains(path::basename(argv.front()), "++");
}

std::optional<std::string> fortran_source(const Strings& argv) {
    const auto source = std::ranges::find_if(argv, [](const std::string& word) {
        return is_listed(".f .for .ftn .f77 .f90 .f95 .f03 .f08",
                         text::lower(path::extension(word)));
    });
    return source == argv.end() ? std::nullopt : std::optional(*source);
}

Strings flags_in_variables() {
    Strings words;
    for (const char* const name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS"}) {
        extend(words, text::split(os::get_variable(name).value_or("")));
    }
    return words;
}

bool has_become_an_error(std::string_view warning) {
    return is_listed(c_warnings, warning) && warning != "return-type";
}

std::optional<std::string> compiled_source(const Strings& argv) {
    const toolchain::Invocation invocation = toolchain::analyse(argv);
    if (invocation.kind == toolchain::Invocation::Kind::compile) {
        return invocation.is_c_family ? std::optional(argv[invocation.inputs.front()])
                                      : std::nullopt;
    }
    // A Makefile may name no output, or compile and link at once.
    if (invocation.kind == toolchain::Invocation::Kind::link || text::is_among("-c", argv)) {
        for (const std::size_t word : invocation.inputs) {
            if (argv[word].ends_with(".c") || toolchain::is_cxx_source(argv[word])) {
                return argv[word];
            }
        }
    }
    return std::nullopt;
}

std::optional<std::string> linked_module(const Strings& argv) {
    const toolchain::Invocation invocation = toolchain::analyse(argv);
    return invocation.kind == toolchain::Invocation::Kind::link && text::is_among("-shared", argv)
               ? std::optional(invocation.output.read(argv))
               : std::nullopt;
}

bool is_like_a_probe(const Strings& argv) {
    const toolchain::Invocation invocation = toolchain::analyse(argv);
    if ((invocation.kind == toolchain::Invocation::Kind::other && !compiled_source(argv)) ||
        invocation.inputs.empty()) {
        return path::basename(fortran_source(argv).value_or("conftest.")).starts_with("conftest.");
    }
    const std::string input = path::absolute(argv[invocation.inputs.front()]);
    return text::any_listed("/CMakeScratch/ /CMakeTmp/ /_configtest /conftest.",
                            [&](std::string_view piece) { return text::contains(input, piece); });
}

Strings with_repairs(Strings argv, const std::vector<Applied>& applied) {
    const auto subject = applied.empty() ? std::nullopt : subject_of(argv);
    if (!subject) {
        return argv;
    }
    const auto source = compiled_source(argv);
    // One command may compile and link.
    const std::string module = path::basename(linked_module(argv).value_or(*subject));
    for (const Applied& each : applied) {
        const Action& action = each.row().action;
        if (action.kind == Action::Kind::add_flags_to_all_c && source &&
            !compiles_cxx(argv, *source)) {
            argv.emplace_back(action.argument);
        } else if (action.kind == Action::Kind::add_flags &&
                   each.subject == (each.id == Id::executable_stack ? module : *subject)) {
            extend(argv, text::split(each.flags));
        } else if (action.kind == Action::Kind::remove_flags && each.subject == subject) {
            std::erase_if(argv,
                          [&](const std::string& word) { return is_listed(each.flags, word); });
        }
    }
    return argv;
}

std::optional<Applied> next_compile_repair(const Strings& argv, std::string_view errors,
                                           const std::vector<Applied>& applied,
                                           const Strings& user_flags) {
    const auto source = compiled_source(argv);
    if (!source) {
        return next_fortran_repair(argv, errors);
    }
    std::vector<Diagnostic> found = read_diagnostics(errors);
    std::erase_if(found, [](const Diagnostic& each) { return !each.is_error; });
    const FailedCompile failed{argv, *source, compiles_cxx(argv, *source), std::move(found),
                               user_flags};
    for (const Repair& repair : table()) {
        if (const auto flags =
                repair.trigger == Trigger::compile ? failed.flags_of(repair) : std::nullopt) {
            Applied next{repair.id, path::relative(*source),
                         text::join({flags->begin(), flags->end()}, " ")};
            if (std::ranges::find(applied, next) == applied.end()) {
                return next;
            }
        }
    }
    return std::nullopt;
}

}  // namespace pyext::repair
