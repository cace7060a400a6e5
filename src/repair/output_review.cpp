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

Review review_formats(const Strings& argv, const std::string& source, int python,
                      bool is_repaired) {
    switch (format_fault_of(argv, source, python)) {
        case FormatFault::int_lengths:
            return {.repair = Applied{Id::int_lengths, path::relative(source), "-DPYEXT_FORMATS"}};
        case FormatFault::wide_strings:
            return {.repair = Applied{Id::wide_formats, path::relative(source),
                                      "-DPYEXT_FORMATS -DPYEXT_C_API"}};
        case FormatFault::hidden_lengths:
            // Code that is written for Python 3.13 is right without the macro.
            if (python < 13 || is_repaired) {
                return {.cause = Cause{
                            source,
                            "it passes a `#` format with a va_list and without PY_SSIZE_T_CLEAN, "
                            "which ended with Python 3.10",
                            9}};
            }
            break;
        case FormatFault::none:
            break;
    }
    return {};
}

Review review_object(const Strings& argv, const std::string& source, const std::string& object,
                     const ipc::Record& attempt, const std::vector<Applied>& applied) {
    const ObjectContent content = read_object(object);
    if (content.symbols.empty()) {
        return {};
    }
    const bool is_restored = text::is_among("-DPYEXT_C_API", argv);
    if (std::string errors =
            compiles_cxx(argv, source)
                ? ""
                : errors_for_undeclared(argv, content.symbols, attempt.python, is_restored);
        !errors.empty()) {
        return {.errors = std::move(errors)};
    }
    // Code that needs the headers was not written with this Python in mind.
    if (is_restored && attempt.python >= first_python_that_borrows) {
        if (auto cause = trusted_reference_count(ask_compiler(argv, {"-E", "-DNDEBUG"}).output,
                                                 path::real(attempt.project))) {
            return {.cause = std::move(cause)};
        }
    }
    if (!text::is_among("-DPYEXT_FORMATS", argv) &&
        may_have_format_fault(content.symbols, content.constants, os::read_regular_file(source),
                              attempt.python)) {
        return review_formats(argv, source, attempt.python, !applied.empty());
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
    if (const auto module = linked_module(argv)) {
        return review_stack(argv, *module);
    }
    if (invocation.kind == toolchain::Invocation::Kind::compile && invocation.is_c_family) {
        return review_object(argv, argv[invocation.inputs.front()], invocation.output.read(argv),
                             attempt, applied);
    }
    return {};
}

}  // namespace pyext::repair
