#include "repair/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/text.hpp"

namespace pyext::repair {
namespace {

using enum Evidence;

// clang-format off
constexpr auto repair_rows = std::to_array<Repair>({
    {"removed-module", special, "Python 3.12", "the module {} is gone", "supplied a backport", "use its successor, such as importlib for imp"},
    {"configparser", exception, "Python 3.12", "SafeConfigParser and readfp are gone", "restored them", "use ConfigParser and read_file, or update versioneer",
     "'SafeConfigParser'|'readfp'"},
    {"collections", exception, "Python 3.10", "the abstract classes have left collections", "restored them", "import them from collections.abc",
     "module 'collections' has no attribute|cannot import name '*' from 'collections'"},
    {"ast", exception, "Python 3.14", "ast.Str, ast.Num and their attributes are gone", "restored them", "use ast.Constant and its value",
     "module 'ast' has no attribute|cannot import name '*' from 'ast'|'Constant' object has no attribute"},
    {"exec-locals", exception, "Python 3.13", "exec() no longer changes what locals() gives in a function", "let the two share a dictionary again", "pass exec() a dictionary and read that",
     "uses exec() with the local variables"},
    {"inspect", exception, "Python 3.11", "inspect.getargspec and its relatives are gone", "restored them", "use inspect.signature",
     "module 'inspect' has no attribute|cannot import name '*' from 'inspect'"},
    {"platform", exception, "Python 3.8", "platform.dist, linux_distribution and popen are gone", "restored them", "use platform.freedesktop_os_release",
     "module 'platform' has no attribute|cannot import name '*' from 'platform'"},
    {"import-system", exception, "Python 3.12", "find_loader, find_module and the importers of pkgutil are gone", "restored them", "use importlib.util.find_spec",
     "module 'pkgutil' has no attribute|cannot import name '*' from 'pkgutil'|module 'importlib*' has no attribute|cannot import name '*' from 'importlib|has no attribute 'find_module'|has no attribute 'load_module'"},
    {"re", exception, "Python 3.11", "re refuses flags inside a pattern, and unknown escapes", "read such patterns as before", "put the flags first, and escape the backslash",
     "global flags not at the start|bad escape \\|cannot use LOCALE flag|module 're' has no attribute"},
    {"open-mode", exception, "Python 3.11", "open() refuses the mode U", "dropped the letter", "leave it out",
     "invalid mode: '*U|FileInput opening mode must be"},
    {"config-var", exception, "Python 3.11", "sysconfig has no variable SO", "gave it the value of EXT_SUFFIX", "ask for EXT_SUFFIX",
     "asks sysconfig for SO"},
    {"removed-function", special, "Python 3.8", "{} is gone", "restored it", "use its successor"},

    {"stale-cython", special, "Python 3.11", "C from an old Cython no longer compiles", "made it again from the .pyx", "run Cython in the build, or ship newer C"},
    {"cython-0.29", special, "Cython 3.0", "the defaults are Python 3's syntax, and exceptions from every cdef function", "translated with the defaults of Cython 0.29", "set language_level, and mark callbacks noexcept"},
    {"cython-names", special, "Cython 3.1", "Python 2's builtins and declarations, and numpy's int_t, are gone", "declared them again", "use int, str, cpython.long and a sized integer type"},
    {"cython-build-ext", exception, "Cython 3.0", "Cython's build_ext has no cython_sources", "used old_build_ext", "call cythonize",
     "cython_sources|has no attribute 'pyrex_|has no attribute 'cython_*'"},
    {"cython-macros", compile, "Cython 3.1", "generated C no longer defines PyInt_ and PyString_ names", "defined them", "declare the PyLong_ and PyBytes_ functions instead"},

    {"werror", compile, "a newer compiler", "the project's -Werror meets a new warning", "left -Werror out", "keep -Werror for development",
     "[-Werror"},
    {"c23", compile, "GCC 15", "the default is C23, with its keywords and its meaning of ()", "compiled as C17", "pass -std=gnu17",
     "'bool'|'true'|'false'|'nullptr'|'constexpr'|'alignas'|'alignof'|'static_assert'|'thread_local'|'typeof_unqual'|'unreachable'|too many arguments to function|conflicting types for|number of arguments doesn't match prototype|pointer type*)(void)'",
     "-std=gnu17"},
    {"c-warnings", compile, "GCC 14, Clang 16", "mismatched pointers and missing declarations are errors", "made them warnings again", "correct the types, and declare what is used"},
    {"old-c", compile, "Python 3.6", "Python's headers need C99", "compiled as C11", "drop the -std option",
     "not allowed in ISO C90|only allowed in C99|unknown type name 'inline'|expected ';' before '*'", "-std=gnu11"},
    {"missing-include", compile, "GCC 13", "standard headers no longer include each other", "included the header", "include what is used"},
    {"c++17", compile, "GCC 11, Clang 16", "the default is C++17 or later, without register, throw() lists and auto_ptr", "compiled as C++14", "pass -std=gnu++14",
     "ISO C++17 does not allow|ISO C++1z does not allow|'byte' is ambiguous|'data' is ambiguous|'size' is ambiguous|auto_ptr|random_shuffle|unary_function|binary_function|bind1st|bind2nd|ptr_fun|mem_fun|comparison object must be invocable as const|'requires'|'concept'|char8_t|template-id not allowed|no member named 'rebind'|'rebind' in|forbidden in C++17|incrementing expression of type bool",
     "-std=gnu++14"},
    {"c++-warnings", compile, "GCC 6, GCC 15", "narrowing, loose conversions and faults in unused templates are errors", "made them warnings again", "correct the code that the compiler names"},
    {"old-c++", compile, "a newer library", "its headers need a later C++ than the project asks for", "compiled as C++17", "raise or drop the -std option",
     "#error*C++1|#error*c++1|only available with '-std=c++1|only available from C++1|is a C++1|requires C++1|requires at least c++1",
     "-std=gnu++17"},
    {"common-symbols", link, "GCC 10, Clang 11", "a variable that a header defines is defined many times", "compiled with -fcommon", "declare it extern, and define it once",
     "multiple definition of|duplicate symbol", "-fcommon"},
    {"gnu-inline", link, "GCC 5", "inline has C99's meaning", "compiled with -fgnu89-inline", "make such functions static inline",
     "multiple definition of|duplicate symbol", "-fgnu89-inline"},
    {"make-compiles", special, "GCC 14, Clang 16", "compilers are stricter, also below make and configure", "started again, to see the errors of those compiles and repair them", "heed any repair that follows"},

    {"cmake-minimum", special, "CMake 4.0", "a minimum version below 3.5 is refused", "set CMAKE_POLICY_VERSION_MINIMUM=3.5", "raise cmake_minimum_required"},

    {"requirement", special, "pip 23.1", "builds are isolated, and {} is not declared", "added it to the build requirements", "list it in build-system.requires"},
    {"pin", special, "a newer Python", "{} has no wheel for this Python", "installed a later release", "raise or drop the upper bound"},
    {"numpy-distutils", exception, "Python 3.12", "numpy has no numpy.distutils", "supplied its own", "build with setuptools or meson-python",
     "No module named 'numpy.distutils|module 'numpy' has no attribute 'distutils'"},
    {"pip-internals", exception, "pip 10", "pip.req and pip's other modules have moved and changed", "supplied the old ones", "read the requirements file without pip",
     "No module named 'pip.|module 'pip*' has no attribute|cannot import name '*' from 'pip|'ParsedRequirement' object has no attribute|parse_requirements() missing|parse_requirements() got"},

    {"setuptools-names", special, "setuptools 80", "{} is gone", "restored it", "do without this private name"},
    {"flat-layout", exception, "setuptools 61", "packages are discovered, and several at the top are refused", "discovered none", "set packages, or py_modules=[]",
     "has several top-level"},
    {"version", exception, "setuptools 66", "a version must follow PEP 440", "kept the release, and made the rest a local version", "spell it as PEP 440 requires",
     "invalid version '|InvalidVersion"},
    {"specifier", exception, "setuptools 67", "a requirement must follow PEP 508", "read it as the old parser did", "spell it as PEP 508 requires",
     "invalid requirement '|invalid version specifier|whose order is fixed"},
    {"absolute-source", exception, "setuptools 62", "a source with an absolute path cannot be package data", "made the path relative", "give paths relative to setup.py",
     "gives the absolute path"},
    {"project-table", exception, "setuptools 61", "the [project] table of pyproject.toml is read and checked", "left it unread", "complete the table, or remove it",
     "pyproject.toml*project"},
    {"builtins-module", exception, "setuptools 40.8", "__builtins__ is a dictionary under a backend", "made it the module", "import builtins",
     "'dict' object has no attribute '__*__'"},
});

/// Pieces of source, written like signs.
using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto script_spellings = std::to_array<Spelling>({
    {"configparser", "SafeConfigParser(|.readfp("},
    {"collections", "collections.Mapping|collections.Mutable|collections.Iterable|collections.Callable|collections.Sequence|"
                    "from collections import *Mapping|from collections import *Iterable|from collections import *Callable"},
    {"ast", "ast.Str)|ast.Str,|ast.Num)|ast.Num,|ast.NameConstant|ast.parse(*.value.s"},
    {"exec-locals", " return locals()["},
    {"inspect", "inspect.getargspec(|inspect.formatargspec("},
    {"platform", "platform.dist(|platform.linux_distribution(|platform.popen("},
    {"import-system", "pkgutil.ImpImporter|pkgutil.ImpLoader|importlib.find_loader("},
    {"open-mode", "open(*'rU'|open(*\"rU\"|open(*'U')|open(*\"U\")"},
    {"config-var", "get_config_var('SO')|get_config_var(\"SO\")"},
    {"numpy-distutils", "from numpy.distutils|import numpy.distutils"},
    {"pip-internals", "from pip.req |from pip.download "},
});

constexpr auto c_spellings = std::to_array<Spelling>({
    {"c23", "typedef * bool;"},
});
// clang-format on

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
    for (auto [name, rest] : spellings) {
        while (!rest.empty()) {
            const auto [sign, others, found] = text::partition(rest, "|");
            if (line_shows(line, sign)) {
                return Applied{std::string(name)};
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

std::string Applied::since() const {
    if (name == "removed-module") {
        return "Python " + std::string(removal_of_module(subject));
    }
    // The subject of a function or a name ends with the release that removed it.
    const auto [thing, release, has_release] = text::partition(subject, " since ");
    return std::string(has_release ? release : find(name)->since);
}

std::string Applied::cause() const {
    const std::string thing = text::printable(text::partition(subject, " since ").before);
    return fmt::format("{} (since {})", text::replace(find(name)->broke, "{}", thing), since());
}

std::string Applied::message() const {
    const Repair& row = *find(name);
    return fmt::format("repair {}: {}; pyext {}. The author should {}.", name, cause(), row.action,
                       row.advice);
}

std::string table_as_markdown() {
    std::string page = "| Repair | Since | What broke | What pyext does | The author should |\n";
    page += "|---|---|---|---|---|\n";
    for (const Repair& row : repair_rows) {
        page += fmt::format("| `{}` | {} | {} | {} | {} |\n", row.name, row.since,
                            text::replace(row.broke, "{}", "*NAME*"), row.action, row.advice);
    }
    return text::replace(page, "__", "\\_\\_");
}

}  // namespace pyext::repair
