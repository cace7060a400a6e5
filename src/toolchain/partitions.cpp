#include "toolchain/partitions.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "toolchain/flag_table.hpp"

namespace pyext::toolchain {
namespace {

constexpr std::string_view flags_against_partitions =
    "-flto -fno-lto -fwhole-program -fno-toplevel-reorder -fno-use-linker-plugin -fuse-ld= "
    "-fsanitize -Wa, -Xassembler -x -fno-ipa- -fkeep- -Wl,--wrap -Wl,-wrap -Wl,--defsym";

/// A compile ignores the linker's, but with `-lm` a partial link would take in parts of libm.a.
constexpr std::string_view flags_for_other_steps =
    "-c -l -L -u -z -e -T -s -Wl, -Xlinker -rpath -shared -shared- -static -pie -no-pie -rdynamic";

bool has_flag_against_partitions(const Strings& argv) {
    return std::ranges::any_of(argv, [](const std::string& word) {
        return text::starts_with_any(word, flags_against_partitions);
    });
}

}  // namespace

Strings partition_flags() { return {"--param=lto-partitions=8", "--param=lto-min-partition=2000"}; }

Strings parsing_flags(const Strings& compile) {
    Strings flags = {"-flto", "-fno-fat-lto-objects"};
    extend(flags, with_later_collection(compile, 1024));
    // So that `is_safe_to_partition` can read the object.
    flags.emplace_back("-flto-compression-level=0");
    extend(flags, without_indentation_check(compile));
    return flags;
}

Strings with_later_collection(const Strings& compile, unsigned megabytes) {
    const bool is_in_the_way = std::ranges::any_of(compile, [](const std::string& word) {
        return text::contains(word, "ggc-min-") || word == "-frecord-gcc-switches";
    });
    return is_in_the_way ? Strings()
                         : Strings{"--param=ggc-min-heapsize=" + std::to_string(megabytes * 1024)};
}

Strings without_indentation_check(const Strings& compile) {
    const bool is_wanted = std::ranges::any_of(compile, [](const std::string& word) {
        return word == "-Werror" || word == "-Werror=all" ||
               word.ends_with("misleading-indentation");
    });
    return is_wanted ? Strings() : Strings{"-Wno-misleading-indentation"};
}

bool can_split(const Strings& argv, const Invocation& invocation) {
    const auto level = std::find_if(argv.rbegin(), argv.rend(),
                                    [](const std::string& word) { return word.starts_with("-O"); });
    return invocation.kind == Invocation::Kind::compile && !invocation.has_debug_information &&
           level != argv.rend() && *level != "-O0" && *level != "-Og" &&
           !has_flag_against_partitions(argv);
}

bool can_link_partitions(const Strings& link, const Strings& compile) {
    const auto family = [](const std::string& program) {
        return text::replace(text::replace(program, "g++", "gcc"), "c++", "cc");
    };
    // A stripped library would fail `is_safely_partitioned`, and be compiled twice.
    const auto strips = [](const std::string& word) {
        return text::is_among(word, {"-s", "-Wl,-s", "-Wl,--strip-all"});
    };
    // The linker would bind the variables that `make_symbols_unique` is to leave to the loader.
    const auto binds_variables = [](const std::string& word) {
        return text::contains(word + ",", "-Bsymbolic,") || text::contains(word, "-dynamic-list");
    };
    return family(link.front()) == family(compile.front()) && !has_flag_against_partitions(link) &&
           std::ranges::none_of(link, strips) && std::ranges::none_of(link, binds_variables);
}

bool compiles_as_c(const Strings& argv, const Invocation& invocation) {
    return argv[invocation.inputs.front()].ends_with(".c") &&
           !text::contains(path::basename(argv[invocation.program_words - 1]), "++");
}

std::size_t statements_in(std::string_view code) {
    std::size_t count = 0;
    int depth = 0;
    for (const char letter : code) {
        depth = std::max(depth + (letter == '{' ? 1 : 0) - (letter == '}' ? 1 : 0), 0);
        count += letter == ';' && depth > 0 ? 1 : 0;
    }
    return count;
}

bool is_long_source(const std::string& file) {
    return statements_in(os::read_regular_file(file)) >= fewest_statements;
}

Strings partitions_command(const Strings& compile, const Invocation& invocation,
                           const std::string& parsed, const std::string& output) {
    Strings words = compile;
    invocation.output.write(words, output);
    words[invocation.inputs.front()] = parsed;
    Strings argv;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string& word = words[index];
        const Flag flag = word.starts_with('-') ? find_flag(word) : Flag{};
        const bool has_value =
            flag.form == FlagForm::separate || (flag.form == FlagForm::either && word == flag.name);
        const std::size_t last = std::min(index + (has_value ? 1 : 0), words.size() - 1);
        const auto is_this_flag = [&](std::string_view name) { return name == flag.name; };
        for (std::size_t at = index; at <= last; ++at) {
            if (!text::any_listed(flags_for_other_steps, is_this_flag)) {
                argv.push_back(words[at]);
            }
        }
        index = last;
    }
    extend(argv, {"-r", "-nostdlib", "-flto=jobserver", "-flinker-output=nolto-rel"});
    return argv;
}

}  // namespace pyext::toolchain
