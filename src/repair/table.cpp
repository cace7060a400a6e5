#include "repair/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/text.hpp"

namespace pyext::repair {
namespace {

using enum Trigger;
using enum Action::Kind;

// clang-format off
constexpr auto repair_rows = std::to_array<Repair>({
    {Id::removed_module, "removed-module", special, {call_python, "modules.supply"},
     "Python 3.12", "the module {} is gone", "supplied a backport", "use its successor, such as importlib for imp"},
    {Id::configparser, "configparser", exception, {call_python, "library.restore_configparser"},
     "Python 3.12", "SafeConfigParser and readfp are gone", "restored them", "use ConfigParser and read_file, or update versioneer",
     "'SafeConfigParser'|'readfp'"},
    {Id::collections, "collections", exception, {call_python, "library.restore_collections"},
     "Python 3.10", "the abstract classes have left collections", "restored them", "import them from collections.abc",
     "module 'collections' has no attribute|cannot import name '*' from 'collections'"},
    {Id::ast, "ast", exception, {call_python, "library.restore_ast"},
     "Python 3.14", "ast.Str, ast.Num and their attributes are gone", "restored them", "use ast.Constant and its value",
     "module 'ast' has no attribute|cannot import name '*' from 'ast'|'Constant' object has no attribute"},
    {Id::exec_locals, "exec-locals", exception, {call_python, "language.share_locals"},
     "Python 3.13", "exec() no longer changes what locals() gives in a function", "let the two share a dictionary again", "pass exec() a dictionary and read that",
     "uses exec() with the local variables"},
    {Id::inspect, "inspect", exception, {call_python, "library.restore_inspect"},
     "Python 3.11", "inspect.getargspec and its relatives are gone", "restored them", "use inspect.signature",
     "module 'inspect' has no attribute|cannot import name '*' from 'inspect'"},
    {Id::platform, "platform", exception, {call_python, "library.restore_platform"},
     "Python 3.8", "platform.dist, linux_distribution and popen are gone", "restored them", "use platform.freedesktop_os_release",
     "module 'platform' has no attribute|cannot import name '*' from 'platform'"},
    {Id::import_system, "import-system", exception, {call_python, "modules.restore_import_system"},
     "Python 3.12", "find_loader, find_module and the importers of pkgutil are gone", "restored them", "use importlib.util.find_spec",
     "module 'pkgutil' has no attribute|cannot import name '*' from 'pkgutil'|module 'importlib*' has no attribute|cannot import name '*' from 'importlib|has no attribute 'find_module'|has no attribute 'load_module'"},
    {Id::re, "re", exception, {call_python, "language.relax_patterns"},
     "Python 3.11", "re refuses flags inside a pattern, and unknown escapes", "read such patterns as before", "put the flags first, and escape the backslash",
     "global flags not at the start|bad escape \\|cannot use LOCALE flag|module 're' has no attribute"},
    {Id::open_mode, "open-mode", exception, {call_python, "language.accept_universal_newlines"},
     "Python 3.11", "open() refuses the mode U", "dropped the letter", "leave it out",
     "invalid mode: '*U|FileInput opening mode must be"},
    {Id::config_var, "config-var", exception, {call_python, "language.restore_so"},
     "Python 3.11", "sysconfig has no variable SO", "gave it the value of EXT_SUFFIX", "ask for EXT_SUFFIX",
     "asks sysconfig for SO"},
    {Id::removed_function, "removed-function", special, {call_python, "functions.restore"},
     "Python 3.8", "{} is gone", "restored it", "use its successor"},
    {Id::stale_cython, "stale-cython", special, {call_python, "cython.translate_again"},
     "Python 3.11", "C from an old Cython no longer compiles", "made it again from the .pyx", "run Cython in the build, or ship newer C"},
    {Id::cython_0_29, "cython-0.29", special, {call_python, "cython.use_old_defaults"},
     "Cython 3.0", "the defaults are Python 3's syntax, and exceptions from every cdef function", "translated with the defaults of Cython 0.29", "set language_level, and mark callbacks noexcept"},
    {Id::cython_names, "cython-names", special, {call_python, "cython.declare_old_names"},
     "Cython 3.1", "Python 2's builtins and declarations, and numpy's int_t, are gone", "declared them again", "use int, str, cpython.long and a sized integer type"},
    {Id::cython_build_ext, "cython-build-ext", exception, {call_python, "cython.use_old_build_ext"},
     "Cython 3.0", "Cython's build_ext has no cython_sources", "used old_build_ext", "call cythonize",
     "cython_sources|has no attribute 'pyrex_|has no attribute 'cython_*'"},
    {Id::cython_macros, "cython-macros", compile, {add_flags},
     "Cython 3.1", "generated C no longer defines PyInt_ and PyString_ names", "defined them", "declare the PyLong_ and PyBytes_ functions instead"},
    {Id::cython_c, "cython-c", special, {edit_sources},
     "Python 3.11", "C from an old Cython uses CPython's insides", "built it as shipped, with Cython's helper functions brought up to date", "run Cython in the build, or ship newer C"},
    {Id::c_api, "c-api", special, {add_headers},
     "Python 3.8", "the C source {}", "restored Python's removed C API", "move to the current API"},
    {Id::numpy_api, "numpy-api", special, {add_headers},
     "numpy 2.0", "the C source {}", "restored numpy's removed C API", "follow numpy's guide to version 2"},
    {Id::c_edits, "c-edits", special, {edit_sources},
     "Python 3.10, numpy 2.0, SWIG 4.3", "fields have become functions, and a function has gained an argument", "edited those lines in a private copy", "make the same changes"},
    {Id::int_lengths, "int-lengths", special, {add_flags},
     "Python 3.10", "a `#` format needs PY_SSIZE_T_CLEAN, and a Py_ssize_t for its length", "converted the lengths", "define that macro, and use Py_ssize_t"},
    {Id::wide_formats, "wide-formats", special, {add_flags},
     "Python 3.12", "the formats `u` and `Z` are gone", "restored them", "use `U` and PyUnicode_AsWideCharString"},
    {Id::limited_api, "limited-api", exception, {call_python, "free_threading.drop_limited_api"},
     "Python 3.13", "a free-threaded Python has no abi3", "built for this Python alone", "ask for abi3 only where Py_GIL_DISABLED is unset",
     "py-limited-api cannot be used with a free-threaded|limited API is not currently supported in the free-threaded"},
    {Id::glibc_headers, "glibc-headers", special, {add_headers},
     "glibc 2.26", "the C source {}", "supplied a header that leads to its successor", "include that"},
    {Id::werror, "werror", compile, {remove_flags},
     "a newer compiler", "the project's -Werror meets a new warning", "left -Werror out", "keep -Werror for development",
     "[-Werror"},
    {Id::c23, "c23", compile, {add_flags, "-std=gnu17"},
     "GCC 15", "the default is C23, with its keywords and its meaning of ()", "compiled as C17", "pass -std=gnu17",
     "'bool'|'true'|'false'|'nullptr'|'constexpr'|'alignas'|'alignof'|'static_assert'|'thread_local'|'typeof_unqual'|'unreachable'|too many arguments to function|conflicting types for|number of arguments doesn't match prototype|pointer type*)(void)'"},
    {Id::c_warnings, "c-warnings", compile, {add_flags},
     "GCC 14, Clang 16", "mismatched pointers and missing declarations are errors", "made them warnings again", "correct the types, and declare what is used"},
    {Id::old_c, "old-c", compile, {add_flags, "-std=gnu11"},
     "Python 3.6", "Python's headers need C99", "compiled as C11", "drop the -std option",
     "not allowed in ISO C90|only allowed in C99|unknown type name 'inline'|expected ';' before '*'"},
    {Id::missing_include, "missing-include", compile, {add_flags},
     "GCC 13", "standard headers no longer include each other", "included the header", "include what is used"},
    {Id::cxx17, "c++17", compile, {add_flags, "-std=gnu++14"},
     "GCC 11, Clang 16", "the default is C++17 or later, without register, throw() lists and auto_ptr", "compiled as C++14", "pass -std=gnu++14",
     "ISO C++17 does not allow|ISO C++1z does not allow|'byte' is ambiguous|'data' is ambiguous|'size' is ambiguous|auto_ptr|random_shuffle|unary_function|binary_function|bind1st|bind2nd|ptr_fun|mem_fun|comparison object must be invocable as const|'requires'|'concept'|char8_t|template-id not allowed|no member named 'rebind'|'rebind' in|forbidden in C++17|incrementing expression of type bool"},
    {Id::cxx_warnings, "c++-warnings", compile, {add_flags},
     "GCC 6, GCC 15", "narrowing, loose conversions and faults in unused templates are errors", "made them warnings again", "correct the code that the compiler names"},
    {Id::old_cxx, "old-c++", compile, {add_flags, "-std=gnu++17"},
     "a newer library", "its headers need a later C++ than the project asks for", "compiled as C++17", "raise or drop the -std option",
     "#error*C++1|#error*c++1|only available with '-std=c++1|only available from C++1|is a C++1|requires C++1|requires at least c++1"},
    {Id::fortran, "fortran", special, {add_flags, "-fallow-argument-mismatch -fallow-invalid-boz"},
     "GCC 10", "mismatched arguments and loose BOZ constants are errors in Fortran", "made them warnings again", "pass each routine what it declares",
     "Error: Type mismatch|Error: Rank mismatch|Error: Actual argument contains too few|Error: More actual than formal|Error: Missing actual argument|Error: Element of assumed-shape|allow-invalid-boz"},
    {Id::executable_stack, "executable-stack", special, {add_flags},
     "glibc 2.41", "{} asks for an executable stack only because an object lacks a note, and would not load", "linked it with -z noexecstack", "give its assembly a .note.GNU-stack section"},
    {Id::common_symbols, "common-symbols", link, {add_flags_to_all_c, "-fcommon"},
     "GCC 10, Clang 11", "a variable that a header defines is defined many times", "compiled with -fcommon", "declare it extern, and define it once",
     "multiple definition of|duplicate symbol"},
    {Id::gnu_inline, "gnu-inline", link, {add_flags_to_all_c, "-fgnu89-inline"},
     "GCC 5", "inline has C99's meaning", "compiled with -fgnu89-inline", "make such functions static inline",
     "multiple definition of|duplicate symbol"},
    {Id::cxx_runtime, "c++-runtime", special, {call_python, "linking.add_cxx_runtime"},
     "a Python that records gcc as its C++ compiler", "{} is linked without the C++ runtime", "linked it with libstdc++", "add stdc++ to its libraries"},
    {Id::make_compiles, "make-compiles", special, {intercept_compiles},
     "GCC 14, Clang 16", "compilers are stricter, also below make and configure", "started again, to see the errors of those compiles and repair them", "heed any repair that follows"},
    {Id::cmake_minimum, "cmake-minimum", special, {set_variable, "CMAKE_POLICY_VERSION_MINIMUM=3.5"},
     "CMake 4.0", "a minimum version below 3.5 is refused", "set CMAKE_POLICY_VERSION_MINIMUM=3.5", "raise cmake_minimum_required"},
    {Id::requirement, "requirement", special, {install},
     "pip 23.1", "builds are isolated, and {} is not declared", "added it to the build requirements", "list it in build-system.requires"},
    {Id::pin, "pin", special, {install},
     "a newer Python", "{} does not work on this Python", "installed a later release", "raise or drop the upper bound"},
    {Id::numpy_distutils, "numpy-distutils", exception, {call_python, "numpy_distutils.install"},
     "Python 3.12", "numpy has no numpy.distutils", "supplied its own", "build with setuptools or meson-python",
     "No module named 'numpy.distutils|module 'numpy' has no attribute 'distutils'"},
    {Id::pip_internals, "pip-internals", exception, {call_python, "pip.restore"},
     "pip 10", "pip.req and pip's other modules have moved and changed", "supplied the old ones", "read the requirements file without pip",
     "No module named 'pip.|module 'pip*' has no attribute|cannot import name '*' from 'pip|'ParsedRequirement' object has no attribute|parse_requirements() missing|parse_requirements() got"},
    {Id::pip_child, "pip-child", special, {call_python, "pip.answer_child"},
     "pip 23.1", "builds are isolated, and have no pip for the script to run", "installed what the script asks pip for, and answered in its place", "list those packages in build-system.requires"},
    {Id::setuptools_names, "setuptools-names", special, {call_python, "setuptools_names.restore"},
     "setuptools 80", "{} is gone", "restored it", "do without this private name"},
    {Id::flat_layout, "flat-layout", exception, {call_python, "keywords.discover_as_recorded"},
     "setuptools 61", "packages are discovered, and several at the top are refused", "took those that the sdist records", "set packages, or py_modules=[]",
     "has several top-level"},
    {Id::version, "version", exception, {call_python, "keywords.accept_any_version"},
     "setuptools 66", "a version must follow PEP 440", "took the sdist's own, with any invalid rest as a local version", "spell it as PEP 440 requires",
     "invalid version '|InvalidVersion"},
    {Id::specifier, "specifier", exception, {call_python, "keywords.accept_old_specifiers"},
     "setuptools 67", "a requirement must follow PEP 508", "read it as the old parser did", "spell it as PEP 508 requires",
     "invalid requirement '|invalid version specifier|whose order is fixed"},
    {Id::absolute_source, "absolute-source", exception, {call_python, "keywords.accept_absolute_paths"},
     "setuptools 62", "a source with an absolute path cannot be package data", "made the path relative", "give paths relative to setup.py",
     "gives the absolute path"},
    {Id::project_table, "project-table", exception, {call_python, "keywords.ignore_project_table"},
     "setuptools 61", "the [project] table of pyproject.toml is read and checked", "left it unread, as setup() says the same", "complete the table, or remove it",
     "pyproject.toml*project"},
    {Id::licence_classifier, "licence-classifier", exception, {call_python, "keywords.accept_licence_classifiers"},
     "setuptools 77", "a licence expression allows no licence classifier beside it", "kept both", "remove the classifier",
     "replaces the classifier"},
    {Id::unshipped_file, "unshipped-file", special, {call_python, "unshipped.stand_in_for"},
     "the sdist was made", "the script reads {}, which the sdist lacks", "took what it fills in from the sdist's metadata", "add the file to MANIFEST.in"},
    {Id::builtins_module, "builtins-module", exception, {call_python, "keywords.expose_builtins"},
     "setuptools 40.8", "__builtins__ is a dictionary under a backend", "made it the module", "import builtins",
     "'dict' object has no attribute '__*__'"},
});

/// Pieces of source, written like signs.
using Spelling = std::pair<Id, std::string_view>;

constexpr auto script_spellings = std::to_array<Spelling>({
    {Id::configparser, "SafeConfigParser(|.readfp("},
    {Id::collections, "collections.Mapping|collections.Mutable|collections.Iterable|collections.Callable|collections.Sequence|"
                    "from collections import *Mapping|from collections import *Iterable|from collections import *Callable"},
    {Id::ast, "ast.Str)|ast.Str,|ast.Num)|ast.Num,|ast.NameConstant|ast.parse(*.value.s"},
    {Id::exec_locals, " return locals()["},
    {Id::inspect, "inspect.getargspec(|inspect.formatargspec("},
    {Id::platform, "platform.dist(|platform.linux_distribution(|platform.popen("},
    {Id::import_system, "pkgutil.ImpImporter|pkgutil.ImpLoader|importlib.find_loader("},
    {Id::open_mode, "open(*'rU'|open(*\"rU\"|open(*'U')|open(*\"U\")"},
    {Id::config_var, "get_config_var('SO')|get_config_var(\"SO\")"},
    {Id::numpy_distutils, "from numpy.distutils|import numpy.distutils"},
    {Id::pip_internals, "from pip.req |from pip.download "},
});

constexpr auto c_spellings = std::to_array<Spelling>({
    {Id::c23, "typedef * bool;"},
});
// clang-format on

constexpr bool are_in_order_of_ids() {
    int next = 0;
    return std::ranges::all_of(
        repair_rows, [&](const Repair& row) { return row.id == static_cast<Id>(next++); });
}
static_assert(are_in_order_of_ids());

struct ModuleRemoval {
    std::string_view release;
    std::string_view modules;
};

constexpr auto module_removals = std::to_array<ModuleRemoval>({
    {"3.9", "dummy_threading _dummy_thread"},
    {"3.12", "imp asynchat asyncore smtpd"},
    {"3.13", "lib2to3 cgi cgitb chunk imghdr mailcap nntplib pipes telnetlib uu xdrlib"},
    {"3.15", "sre_compile sre_constants sre_parse"},
});

bool line_shows(std::string_view line, std::string_view sign) {
    while (!sign.empty()) {
        const auto [piece, rest, found] = text::partition(sign, "*");
        sign = rest;
        const std::size_t at = line.find(piece);
        if (at == std::string_view::npos) {
            return false;
        }
        line.remove_prefix(at + piece.size());
    }
    return true;
}

std::optional<Applied> first_spelled(std::span<const Spelling> spellings, std::string_view line) {
    for (auto [id, rest] : spellings) {
        while (!rest.empty()) {
            const auto [sign, others, found] = text::partition(rest, "|");
            if (line_shows(line, sign)) {
                return Applied{id};
            }
            rest = others;
        }
    }
    return std::nullopt;
}

}  // namespace

bool Repair::is_shown_by(std::string_view text) const {
    const Strings lines = text::split(text, "\n");
    return !signs.empty() && std::ranges::any_of(text::split(signs, "|"), [&](const auto& sign) {
        return std::ranges::any_of(lines, [&](const auto& line) { return line_shows(line, sign); });
    });
}

std::span<const Repair> table() { return repair_rows; }

const Repair* find(std::string_view name) {
    const auto* const row = std::ranges::find(repair_rows, name, &Repair::name);
    return row == repair_rows.end() ? nullptr : row;
}

std::string name_of(Id id) { return std::string(Applied{id}.row().name); }

std::string_view removal_of_module(std::string_view module) {
    const auto* const row = std::ranges::find_if(module_removals, [&](const ModuleRemoval& each) {
        return text::any_listed(each.modules,
                                [&](std::string_view name) { return name == module; });
    });
    return row == module_removals.end() ? "" : row->release;
}

std::optional<Applied> repair_for_script_line(std::string_view line) {
    return first_spelled(script_spellings, line);
}

std::optional<Applied> repair_for_c_line(std::string_view line) {
    return first_spelled(c_spellings, line);
}

const Repair& Applied::row() const { return repair_rows.at(static_cast<std::size_t>(id)); }

std::string Applied::since() const {
    if (id == Id::removed_module) {
        return "Python " + std::string(removal_of_module(subject));
    }
    // The subject of a function or a name ends with the release that removed it.
    const auto [thing, release, has_release] = text::partition(subject, " since ");
    return std::string(has_release ? release : row().since);
}

std::string Applied::cause() const {
    const std::string thing = text::printable(text::partition(subject, " since ").before);
    const bool is_use = row().action.kind == add_headers;
    return fmt::format(fmt::runtime(is_use ? "{}, which ended with {}" : "{} (since {})"),
                       text::replace(row().broke, "{}", thing), since());
}

std::string Applied::message() const {
    return fmt::format("repair {}: {}; pyext {}. The author should {}.", row().name, cause(),
                       row().effect, row().advice);
}

bool has(const std::vector<Applied>& repairs, Id id) {
    return std::ranges::find(repairs, id, &Applied::id) != repairs.end();
}

bool add_once(std::vector<Applied>& repairs, const Applied& repair) {
    const bool is_new = std::ranges::find(repairs, repair) == repairs.end();
    if (is_new) {
        repairs.push_back(repair);
    }
    return is_new;
}

Strings as_fields(const std::vector<Applied>& repairs) {
    Strings fields;
    for (const Applied& repair : repairs) {
        extend(fields, {std::string(repair.row().name), repair.subject, repair.flags});
    }
    return fields;
}

std::vector<Applied> from_fields(const Strings& fields) {
    std::vector<Applied> repairs;
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
        if (const Repair* const row = find(fields[at])) {
            repairs.push_back({row->id, fields[at + 1], fields[at + 2]});
        }
    }
    return repairs;
}

std::string table_as_markdown() {
    std::string page = "| Repair | Since | What broke | What pyext does | The author should |\n";
    page += "|---|---|---|---|---|\n";
    for (const Repair& row : repair_rows) {
        page += fmt::format(
            "| `{}` | {} | {} | {} | {} |\n", row.name, row.since,
            text::replace(row.broke, "{}",
                          row.action.kind == add_headers ? "uses a removed name" : "*NAME*"),
            row.effect, row.advice);
    }
    return text::replace(page, "__", "\\_\\_");
}

}  // namespace pyext::repair
