#include "toolchain/flag_table.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::toolchain {
namespace {

struct FlagGroup {
    FlagForm form;
    FlagRole role;
    std::string_view names;
};

// The first match counts.
// clang-format off
constexpr auto flag_groups = std::to_array<FlagGroup>({
    {FlagForm::exact, FlagRole::compile_only, "-c"},
    {FlagForm::exact, FlagRole::other_mode, "-E -S -M -MM -fsyntax-only -### --version --help --analyze"},
    {FlagForm::exact, FlagRole::dependencies, "-MD -MMD"},
    {FlagForm::exact, FlagRole::no_debug, "-g0 -ggdb0"},
    {FlagForm::exact, FlagRole::host_processor, "-march=native -mcpu=native -mtune=native -xHost"},
    {FlagForm::exact, FlagRole::unsupported, "- -v -time -gtoggle -fmodules -fmodules-ts -fcxx-modules -frepo"},
    {FlagForm::prefix, FlagRole::host_processor, "-mcpu=native+ -march=native+"},
    {FlagForm::prefix, FlagRole::unsupported,
     "--coverage -coverage -ftest-coverage -fprofile- -fauto-profile -fbranch-probabilities "
     "-fcoverage- -fcs-profile- -gsplit-dwarf -save-temps --save-temps -fdump- -fstack-usage "
     "-fcallgraph-info -fopt-info -ftime- -fmem-report -fsave-optimization-record -fplugin "
     "-fmodule- -fcompare-debug -frecord-command-line -grecord-command-line -dump -aux-info -MJ "
     "--serialize-diagnostics -fdiagnostics-format -fdiagnostics-add-output -include-pch -wrapper "
     "--output --write-dependencies -fthinlto- -fdeps-"},
    {FlagForm::prefix, FlagRole::prefix_map, "-ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map="},
    {FlagForm::prefix, FlagRole::opaque_output, "-flto -gz -emit-llvm"},
    {FlagForm::prefix, FlagRole::debug, "-g"},
    {FlagForm::prefix, FlagRole::passed_on, "-Wl, -Wa, -Wp,"},
    {FlagForm::prefix, FlagRole::search_path, "--sysroot="},
    {FlagForm::separate, FlagRole::passed_on, "-Xlinker -Xassembler -Xpreprocessor"},
    {FlagForm::separate, FlagRole::plain,
     "-D -U -l -x -u -e -z -T -B -A -arch -target -mllvm -Xclang --param -rpath -iprefix "
     "-iwithprefix -iwithprefixbefore -imultilib -specs --config"},
    {FlagForm::either, FlagRole::dependency_file, "-MF"},
    {FlagForm::either, FlagRole::dependency_target, "-MT -MQ"},
    {FlagForm::either, FlagRole::search_path, "-I -L -isystem -iquote -idirafter -include -imacros -isysroot --sysroot"},
    {FlagForm::either, FlagRole::output, "-o"},
});

constexpr std::string_view unsupported_tool_flags =
    "-M --Map --print-map --cref --dependency-file --out-implib --build-id=uuid --stats "
    "--statistics --verbose --trace --reproduce --thinlto-cache --save-temps --output --MD "
    "-al -ah -ad -am -ac -ag -an -as=";

struct ProgramGroup {
    ProgramRole role;
    std::string_view names;
};
constexpr auto program_groups = std::to_array<ProgramGroup>({
    {ProgramRole::toolchain,
     "cc c++ gcc g++ clang clang++ cc1 cc1plus cc1obj cc1objplus as collect2 lto1 "
     "ld ld.bfd ld.gold ld.lld ld.mold lld mold"},
    {ProgramRole::caching_launcher, "ccache sccache buildcache icecc"},
    {ProgramRole::remote_launcher, "distcc"},
});
// clang-format on

std::vector<Flag> list_flags() {
    std::vector<Flag> flags;
    for (const FlagGroup& group : flag_groups) {
        std::ignore = text::any_listed(group.names, [&](std::string_view name) {
            flags.push_back({name, group.form, group.role});
            return false;
        });
    }
    return flags;
}

}  // namespace

Flag find_flag(std::string_view word) {
    static const std::vector<Flag>& flags = *new std::vector(list_flags());
    for (const Flag& flag : flags) {
        const bool is_whole_word = flag.form == FlagForm::exact || flag.form == FlagForm::separate;
        if (is_whole_word ? word == flag.name : word.starts_with(flag.name)) {
            return flag;
        }
    }
    return {word, FlagForm::exact, FlagRole::plain};
}

bool is_unsupported_tool_flag(std::string_view word) {
    const auto begins_word = [&](std::string_view name) { return word.starts_with(name); };
    return word == "-o" || word == "-a" || word.starts_with("@") ||
           text::any_listed(unsupported_tool_flags, begins_word);
}

ProgramRole program_role(std::string_view program) {
    const std::string whole = path::basename(program);
    std::string_view name = whole;
    if (name.starts_with("python")) {
        return ProgramRole::python;
    }
    if (name == "lto-wrapper") {
        return ProgramRole::toolchain;
    }
    const auto [stem, version, has_dash] = text::rpartition(name, "-");
    if (has_dash && !version.empty() && text::is_digit(version.front())) {
        name = stem;
    }
    name = name.substr(name.rfind('-') + 1);
    for (const ProgramGroup& group : program_groups) {
        if (text::any_listed(group.names, [&](std::string_view known) { return known == name; })) {
            return group.role;
        }
    }
    return ProgramRole::unknown;
}

}  // namespace pyext::toolchain
