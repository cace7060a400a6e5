#include "repair/output_review.hpp"

#include <algorithm>

#include "os/elf_sections.hpp"
#include "os/elf_stack.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/c_api.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/compiler_questions.hpp"
#include "repair/length_formats.hpp"
#include "repair/reference_counts.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::repair {
namespace {

/// What an object takes from Python, and its constants.
struct ObjectContent {
    Strings symbols;
    std::string constants;
};

/// One for link-time optimisation has plain names, but packed constants, which might be any.
ObjectContent read_packed_object(std::string_view bytes) {
    const auto is_in_name = [](char c) { return text::is_alnum(c) || c == '_'; };
    ObjectContent content{.symbols = {}, .constants = "s#"};
    for (std::size_t at = bytes.find("Py"); at != std::string_view::npos;
         at = bytes.find("Py", at + 1)) {
        const std::string_view rest = bytes.substr(at > 0 && bytes[at - 1] == '_' ? at - 1 : at);
        content.symbols.emplace_back(rest.begin(), std::ranges::find_if_not(rest, is_in_name));
    }
    return content;
}

ObjectContent read_object(const std::string& file) {
    const std::string bytes = os::read_regular_file(file);
    ObjectContent content;
    for (const os::ElfSection& section : os::elf_sections(bytes)) {
        if (section.name.starts_with(".gnu.lto_.symtab")) {
            return read_packed_object(section.content);
        }
        if (section.name.starts_with(".rodata") || section.name == ".data") {
            content.constants += section.content;
        }
    }
    for (const os::ElfSymbol& symbol : os::elf_symbols(bytes, os::SymbolTable::full)) {
        if (!symbol.is_defined &&
            (symbol.name.starts_with("Py") || symbol.name.starts_with("_Py"))) {
            content.symbols.emplace_back(symbol.name);
        }
    }
    return bytes.starts_with("BC") ? read_packed_object(bytes) : content;
}

/// Before GCC 14 an undeclared function is only a warning, and Python still exports many that it
/// has stopped declaring. The module would load, and cut the pointers that they return.
std::string errors_for_undeclared(const Strings& argv, const Strings& symbols, int python,
                                  bool is_restored) {
    const bool is_suspect = std::ranges::any_of(symbols, [&](const std::string& symbol) {
        const auto removal = removal_of_name(symbol);
        return removal && removal->python <= python && !(is_restored && removal->repair);
    });
    if (!is_suspect) {
        return {};
    }
    std::string errors =
        ask_compiler(argv, {"-fsyntax-only", "-Werror=implicit-function-declaration"}).errors;
    return removals_behind(errors, python).empty() ? "" : errors;
}

/// A source that names Python.h by a longer path does not get pyext's, which converts the formats.
std::optional<Cause> unconverted_formats(const Strings& argv, const std::string& source) {
    const std::string macros = ask_compiler(argv, {"-E", "-dM"}).output;
    if (text::contains(macros, "PYEXT_PYTHON_H") || !text::contains(macros, "Py_PYTHON_H")) {
        return std::nullopt;
    }
    return Cause{
        source,
        "it has formats from before PY_SSIZE_T_CLEAN or Python 3.12, and includes Python.h "
        "by a path, which keeps them from being converted"};
}

/// `subject` names the command, which may have other sources too.
Review review_formats(const Strings& argv, const std::string& source, const std::string& subject,
                      int python, bool is_old) {
    switch (format_fault_of(argv, source, python, is_old)) {
        case FormatFault::int_lengths:
            return {.repair = Applied{Id::int_lengths, subject, "-DPYEXT_FORMATS"}};
        case FormatFault::wide_strings:
            return {.repair = Applied{Id::wide_formats, subject, "-DPYEXT_FORMATS -DPYEXT_C_API"}};
        case FormatFault::hidden_lengths:
            return {.cause =
                        Cause{source,
                              "it passes a `#` format with a va_list and without PY_SSIZE_T_CLEAN, "
                              "which ended with Python 3.10",
                              9}};
        case FormatFault::cast_lengths:
            return {.cause = Cause{source,
                                   "it casts the address of an int for a `#` format without "
                                   "PY_SSIZE_T_CLEAN, which ended with Python 3.10",
                                   9}};
        case FormatFault::none:
            break;
    }
    return {};
}

/// `argv` has no other source, and `content` is of what the whole command has made.
Review review_source(const Strings& argv, const std::string& source, const std::string& subject,
                     const ObjectContent& content, const ipc::Record& attempt,
                     const std::vector<Applied>& applied) {
    const bool is_restored = text::is_among("-DPYEXT_C_API", argv);
    const bool is_converted = text::is_among("-DPYEXT_FORMATS", argv);
    if (std::string errors =
            compiles_cxx(argv, source)
                ? ""
                : errors_for_undeclared(argv, content.symbols, attempt.python, is_restored);
        !errors.empty()) {
        return {.errors = std::move(errors)};
    }
    // Code that needs the headers was not written with this Python in mind.
    const bool is_old = is_restored || is_converted || has(applied, Id::numpy_api);
    if (is_old && attempt.python >= first_python_that_borrows) {
        if (auto cause = trusted_reference_count(ask_compiler(argv, {"-E", "-DNDEBUG"}).output,
                                                 path::real(attempt.project))) {
            return {.cause = std::move(cause)};
        }
    }
    if (is_converted) {
        return {.cause = unconverted_formats(argv, source)};
    }
    return may_have_format_fault(content.symbols, content.constants, os::read_regular_file(source),
                                 attempt.python)
               ? review_formats(argv, source, subject, attempt.python, is_old)
               : Review{};
}

/// A Makefile may name no output, give several sources, or compile and link at once.
Review review_sources(const Strings& argv, const toolchain::Invocation& invocation,
                      const ipc::Record& attempt, const std::vector<Applied>& applied) {
    const auto first = compiled_source(argv);
    Strings sources;
    for (const std::size_t word : invocation.inputs) {
        if (first && (argv[word] == *first || argv[word].ends_with(".c") ||
                      toolchain::is_cxx_source(argv[word]))) {
            sources.push_back(argv[word]);
        }
    }
    const bool names_output =
        std::ranges::any_of(argv, [](const std::string& word) { return word.starts_with("-o"); });
    for (const std::string& source : sources) {
        const ObjectContent content = read_object(
            names_output
                ? invocation.output.read(argv)
                : std::string(text::rpartition(path::basename(source), ".").before) + ".o");
        if (content.symbols.empty()) {
            continue;
        }
        Strings alone = argv;
        std::erase_if(alone, [&](const std::string& word) {
            return word != source && text::is_among(word, sources);
        });
        if (Review found =
                review_source(alone, source, path::relative(*first), content, attempt, applied);
            found.repair || found.cause || !found.errors.empty()) {
            return found;
        }
    }
    return {};
}

Review review_stack(const Strings& argv, const std::string& module) {
    if (!os::wants_executable_stack(module)) {
        return {};
    }
    // The linker lists what it reads, also the archives that `-l` finds.
    const os::TemporaryDirectory folder;
    const CompilerAnswer linked =
        ask_compiler(argv, {"-Wl,--trace", "-o", path::join(folder.path(), "module")});
    const bool is_needed =
        !linked.is_accepted ||
        std::ranges::any_of(argv,
                            [](const std::string& word) { return word.ends_with("execstack"); }) ||
        std::ranges::any_of(text::splitlines(linked.output), [](const std::string& line) {
            const std::string file(text::partition(text::strip(line, "("), ")").before);
            return os::runs_code_on_stack(
                os::read_regular_file(std::string(text::partition(file, "(").before)));
        });
    if (is_needed) {
        log::write(log::Level::warning,
                   "pyext: warning: " + text::printable(path::basename(module)) +
                       " needs an executable stack, and glibc 2.41 and later refuse to load it");
        return {};
    }
    return {.repair = Applied{Id::executable_stack, path::basename(module), "-Wl,-z,noexecstack"}};
}

}  // namespace

Review review_output(const Strings& argv, const ipc::Record& attempt,
                     const std::vector<Applied>& applied) {
    const toolchain::Invocation invocation = toolchain::analyse(argv);
    if (invocation.is_nvcc || is_like_a_probe(argv)) {
        return {};
    }
    const Review found = review_sources(argv, invocation, attempt, applied);
    const auto module = linked_module(argv);
    return module && !found.repair && !found.cause && found.errors.empty()
               ? review_stack(argv, *module)
               : found;
}

bool may_include_python(const Strings& argv) {
    return compiled_source(argv) && std::ranges::any_of(argv, [](std::string_view word) {
               for (const std::string_view flag : {"-I", "-isystem"}) {
                   word.remove_prefix(word.starts_with(flag) ? flag.size() : 0);
               }
               return os::is_file(path::join(word, "Python.h"));
           });
}

}  // namespace pyext::repair
