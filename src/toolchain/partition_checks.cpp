#include "toolchain/partition_checks.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "os/elf_sections.hpp"
#include "os/files.hpp"
#include "os/text.hpp"

namespace pyext::toolchain {
namespace {

using ElfSections = std::vector<os::ElfSection>;

/// The sections that GCC and the linker make by themselves. A program can walk through one that it
/// has named, and the partitions change the order in there.
constexpr std::string_view tool_sections =
    ".toc .eh_frame .sframe .gcc_except_table .tm_clone_table .plt .got .rela. .rel. .relr. "
    ".dynamic .dynsym .dynstr .hash .gnu. .note. .comment .debug_ .group .symtab .strtab "
    ".shstrtab .riscv. .ARM.";
/// The others are named with these words, with numbers, and with the symbol that they hold.
constexpr std::string_view section_words =
    "text rodata data bss tdata tbss sdata sbss init fini init_array fini_array rel ro local "
    "unlikely startup exit hot str cst";

/// As the C++ ABI mangles them: virtual tables, type information and template arguments.
constexpr std::string_view class_tables = "_ZTV _ZTT _ZTC _ZTI _ZTS _ZTA";

std::string_view section_content(const ElfSections& sections, std::string_view start) {
    const auto found = std::ranges::find_if(
        sections, [&](const os::ElfSection& section) { return section.name.starts_with(start); });
    return found == sections.end() ? std::string_view() : found->content;
}

/// Assembly outside of functions may name what is in any partition. The one line that `<iostream>`
/// has from GCC 13 does not count.
bool has_top_level_assembly(const ElfSections& sections) {
    // The section gives the size of its strings, and ends with them, each behind its length.
    using namespace std::string_view_literals;
    constexpr auto size = "\x26\0\0\0"sv;
    constexpr auto strings = "\0\x24.globl _ZSt21ios_base_library_initv\0"sv;
    const std::string_view assembly = section_content(sections, ".gnu.lto_.asm");
    return !assembly.empty() &&
           !(text::contains(assembly, size) && text::contains(assembly, strings));
}

/// What GCC tells the linker of an external symbol. The numbers are those of `plugin-api.h`.
struct ParsedSymbol {
    enum class Kind : std::uint8_t { defined, weak, needed, weakly_needed };

    std::string_view name;
    Kind kind;
    bool is_inline;  ///< Or a template's: each of its definitions is the same.
    bool is_hidden;
    bool is_function;

    /// The partitions make a weak definition final, so that no other source can replace it.
    [[nodiscard]] bool keeps_its_meaning() const {
        return kind == Kind::weak ? is_inline : kind <= Kind::weakly_needed;
    }

    /// The loader makes one variable of the copies that several modules export.
    [[nodiscard]] bool is_unique() const {
        return kind == Kind::weak && !is_function && !is_hidden &&
               !text::starts_with_any(name, class_tables);
    }
};

/// A row of the table has a name, a COMDAT group's name, a kind, a visibility, a size and a slot.
/// The types have a version, and then a type and a kind of section for each row.
std::optional<std::vector<ParsedSymbol>> parsed_symbols(const ElfSections& sections) {
    constexpr std::string_view nul("\0", 1);
    constexpr std::size_t numbers_size = 14;
    std::string_view table = section_content(sections, ".gnu.lto_.symtab");
    std::string_view types = section_content(sections, ".gnu.lto_.ext_symtab");
    if (!types.starts_with('\1')) {
        return std::nullopt;
    }
    std::vector<ParsedSymbol> symbols;
    for (types.remove_prefix(1); !table.empty(); types.remove_prefix(2)) {
        const auto name = text::partition(table, nul);
        const auto group = text::partition(name.after, nul);
        const std::string_view numbers = group.after;
        if (numbers.size() < numbers_size || types.size() < 2) {
            return std::nullopt;
        }
        symbols.push_back({.name = name.before,
                           .kind = static_cast<ParsedSymbol::Kind>(numbers[0]),
                           .is_inline = !group.before.empty(),
                           .is_hidden = numbers[1] == 2 || numbers[1] == 3,
                           .is_function = types[0] == 1});
        table = numbers.substr(numbers_size);
    }
    return symbols;
}

bool is_usual_section(std::string_view name,
                      const std::set<std::string, std::less<>>& symbol_words) {
    return name.empty() || text::starts_with_any(name, tool_sections) ||
           (name.starts_with('.') &&
            std::ranges::all_of(text::split(name, "."), [&](const std::string& word) {
                const std::string stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
                return stem.empty() || symbol_words.contains(word) ||
                       text::any_listed(section_words,
                                        [&](std::string_view usual) { return usual == stem; });
            }));
}

/// One constructor and one destructor have no order to lose. A library also has the C runtime's.
bool has_nothing_in_order(std::string_view file) {
    const ElfSections sections = os::elf_sections(file);
    std::set<std::string, std::less<>> symbol_words;
    for (const os::ElfSymbol& symbol : os::elf_symbols(file, os::SymbolTable::full)) {
        const Strings words = symbol.is_file ? Strings() : text::split(symbol.name, ".");
        symbol_words.insert(words.begin(), words.end());
    }
    const std::size_t most = section_content(sections, ".dynamic").empty() ? 1 : 2;
    std::size_t at_load = 0;
    std::size_t at_exit = 0;
    for (const auto& [name, content] : sections) {
        if (!is_usual_section(name, symbol_words)) {
            return false;
        }
        at_load += name.starts_with(".init_array") ? content.size() : 0;
        at_exit += name.starts_with(".fini_array") ? content.size() : 0;
    }
    return std::max(at_load, at_exit) <= most * sizeof(void*);
}

bool are_local_symbols_sound(std::string_view file) {
    std::set<std::string_view> locals;
    const std::vector<os::ElfSymbol> symbols = os::elf_symbols(file, os::SymbolTable::full);
    for (const auto& [name, is_defined, binding, is_file] : symbols) {
        // GCC joins several constructors, or destructors, into one such function, in its own order.
        if (text::starts_with_any(name, "_sub_I_ _sub_D_")) {
            return false;
        }
        if (is_defined && binding == os::ElfSymbol::Binding::local) {
            locals.insert(text::partition(name, ".lto_priv.").before);
        } else if (!is_defined && !name.empty() && locals.contains(name)) {
            return false;  // Assembly names a static symbol from another partition.
        }
    }
    // Stripping takes the sources' names away together with the symbols that would tell.
    return std::ranges::any_of(symbols, &os::ElfSymbol::is_file);
}

}  // namespace

bool is_safe_to_partition(const std::string& parsed) {
    const std::string bytes = os::read_regular_file(parsed);
    const ElfSections sections = os::elf_sections(bytes);
    const auto symbols = parsed_symbols(sections);
    return !has_top_level_assembly(sections) && symbols &&
           std::ranges::all_of(*symbols, &ParsedSymbol::keeps_its_meaning);
}

std::set<std::string, std::less<>> unique_variables(const std::string& parsed) {
    const std::string bytes = os::read_regular_file(parsed);
    std::set<std::string, std::less<>> names;
    for (const ParsedSymbol& symbol :
         parsed_symbols(os::elf_sections(bytes)).value_or(std::vector<ParsedSymbol>())) {
        if (symbol.is_unique()) {
            names.emplace(symbol.name);
        }
    }
    return names;
}

bool is_safely_partitioned(const std::string& file) {
    const std::string bytes = os::read_regular_file(file);
    return has_nothing_in_order(bytes) && are_local_symbols_sound(bytes);
}

}  // namespace pyext::toolchain
