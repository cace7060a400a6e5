#include "toolchain/flag_table.hpp"

#include <algorithm>
#include <array>
#include <tuple>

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
    {FlagForm::prefix, FlagRole::host_processor, "-mcpu=native+ -march=native+"},
    {FlagForm::exact, FlagRole::records_command, "-grecord-gcc-switches -frecord-gcc-switches"},
    {FlagForm::prefix, FlagRole::modules, "-fmodule -fcxx-modules -fprebuilt-module -fimplicit-module"},
    {FlagForm::separate, FlagRole::unsupported,
     "-mllvm -Xclang -wrapper -MJ -aux-info -include-pch -ivfsoverlay -dumpbase -dumpdir --config "
     "--serialize-diagnostics"},
    {FlagForm::prefix, FlagRole::unsupported,
     "-gtoggle -gsplit-dwarf -grecord-command-line -gen -gmodules -gcc -mllvm -module -mmlir -lang"},
    {FlagForm::prefix, FlagRole::prefix_map, "-ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map="},
    {FlagForm::prefix, FlagRole::opaque_output, "-flto -gz -emit-llvm"},
    {FlagForm::prefix, FlagRole::debug, "-g"},
    {FlagForm::prefix, FlagRole::passed_on, "-Wl, -Wa, -Wp,"},
    {FlagForm::prefix, FlagRole::search_path, "--sysroot="},
    {FlagForm::separate, FlagRole::passed_on, "-Xlinker -Xassembler -Xpreprocessor"},
    {FlagForm::exact, FlagRole::plain,
     "-w -s -H -P -MP -ansi -pipe -pie -no-pie -pthread -pthreads -shared -rdynamic -undef "
     "-Qunused-arguments -no-canonical-prefixes -integrated-as -no-integrated-as"},
    {FlagForm::separate, FlagRole::plain,
     "-e -A -arch -target --param -rpath -iprefix -iwithprefix -iwithprefixbefore -imultilib -specs"},
    {FlagForm::either, FlagRole::plain, "-D -U -l -u -z -T -B"},
    {FlagForm::either, FlagRole::language, "-x"},
    {FlagForm::either, FlagRole::dependency_file, "-MF"},
    {FlagForm::either, FlagRole::dependency_target, "-MT -MQ"},
    {FlagForm::either, FlagRole::search_path, "-I -L -isystem -iquote -idirafter -include -imacros -isysroot --sysroot"},
    {FlagForm::either, FlagRole::output, "-o"},
    {FlagForm::prefix, FlagRole::plain,
     "-O -W -m -std= --std= -stdlib= -pedantic --pedantic -static -shared- -nostd -nodefaultlibs "
     "-nostartfiles --param= --target= -rtlib= --rtlib= --unwindlib= --gcc-toolchain= -specs= "
     "--specs= -fno- "
     // Languages
     "-fPIC -fpic -fPIE -fpie -fwrapv -ftrapv -fcommon -fexceptions -frtti -fpermissive -fgnu "
     "-fsigned- -funsigned- -fshort- -fms-extensions -fdollars-in-identifiers -fvisibility "
     "-ftemplate- -fconstexpr- -fconcepts -fcoroutines -fchar8_t -fsized-deallocation "
     "-faligned-new -fext-numeric-literals -fbuiltin -ffreestanding -fhosted -fopenmp-simd "
     "-fpack-struct -flax-vector-conversions -fabi-version= -finput-charset= -fexec-charset= "
     "-fthreadsafe-statics -fnon-call-exceptions -fbracket-depth= -fdeclspec -fblocks -fpch-deps "
     // Optimisation
     "-fstrict- -ffast-math -ffinite-math -fassociative-math -freciprocal-math -funsafe-math "
     "-frounding-math -ftrapping-math -fmath-errno -fsignaling-nans -ffp- -ffloat-store -fcx- "
     "-fexcess-precision= -fomit-frame-pointer -funroll- -fpeel-loops -finline -ftree- -fvect "
     "-fslp-vectorize -floop- -fgraphite -fipa- -falign- -fmerge- -fexpensive-optimizations "
     "-fprefetch-loop-arrays -fdevirtualize -fsemantic-interposition -fplt -ftls-model= -fgcse "
     "-ffunction-sections -fdata-sections -ffat-lto-objects -fuse-linker-plugin -fuse-ld= "
     "-fwhole-program -fschedule-insns -frename-registers -fweb -ftracer -fzero- -foptimize-sibling "
     // Hardening, debugging and messages
     "-fstack-protector -fstack-clash-protection -fstack-check -fcf-protection -fhardened "
     "-ftrivial-auto-var-init= -fsanitize -funwind-tables -fasynchronous-unwind-tables "
     "-fvar-tracking -fdebug-types-section -fdebug-default-version= -fstandalone-debug "
     "-feliminate-unused -frandom-seed= -fmax-errors= -ferror-limit= -fmessage-length= "
     "-fdiagnostics-color -fdiagnostics-show- -fdiagnostics-urls -fcolor-diagnostics -fident"},
    {FlagForm::exact, FlagRole::plain, "-fopenmp -fopenmp=libomp -fopenmp=libgomp"},
});

/// Without their dashes, of which the linker takes one or two.
constexpr std::string_view tool_flag_starts =
    "no- warn- strip- discard- enable- disable- allow- as-needed whole-archive gc-sections rpath "
    "soname version-script dynamic-list export-dynamic exclude-libs hash-style sort- start-group "
    "end-group push-state pop-state wrap defsym undefined unresolved-symbols icf relax threads "
    "eh-frame-hdr fatal-warnings retain-symbols-file script sysroot copy-dt-needed-entries "
    "package-metadata pack-dyn-relocs color-diagnostics compress-debug-sections noexecstack gdwarf "
    "shared static pie build-id=sha1 build-id=md5 build-id=none build-id=fast B O R L D U I T l z";
constexpr std::string_view tool_flag_names = "build-id s S x X E h u g ( ) 32 64";
/// Options for the processor.
constexpr std::string_view assembler_flag_starts = "-march -mtune -mrelax -mbranches -msse -mbig-obj";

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
    return {word, FlagForm::exact, FlagRole::unsupported};
}

bool is_known_tool_word(std::string_view word) {
    if (!word.starts_with('-')) {
        return !word.starts_with('@');
    }
    const std::string_view name = word.substr(word.starts_with("--") ? 2 : 1);
    // Of the flags that start like `-l`, only those with one dash name a library.
    const auto begins_name = [&](std::string_view start) {
        return name.starts_with(start) && (start.size() > 1 || !word.starts_with("--"));
    };
    return text::any_listed(tool_flag_starts, begins_name) ||
           text::any_listed(tool_flag_names,
                            [&](std::string_view known) { return known == name; }) ||
           text::starts_with_any(word, assembler_flag_starts);
}

ProgramRole program_role(std::string_view program) {
    const std::string whole = path::basename(program);
    std::string_view name = whole;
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
