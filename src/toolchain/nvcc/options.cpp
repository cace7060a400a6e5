#include "toolchain/nvcc/options.hpp"

#include <array>

namespace pyext::toolchain {
namespace {

enum class Takes : std::uint8_t { nothing, value };

struct NvccOptionGroup {
    Takes takes;
    NvccRole role;
    std::string_view names;  ///< Long and short ones, without their dashes.
};

// clang-format off
constexpr auto nvcc_option_groups = std::to_array<NvccOptionGroup>({
    {Takes::nothing, NvccRole::compile_only, "c compile dc device-c dw device-w"},
    {Takes::nothing, NvccRole::device_link, "dlink device-link"},
    {Takes::nothing, NvccRole::other_mode,
     "cuda cubin fatbin ptx optix-ir ltoir E preprocess M MM generate-dependencies lib run h help "
     "generate-nonsystem-dependencies V version dryrun clean clean-targets code-ls arch-ls "
     "list-gpu-code list-gpu-arch"},
    {Takes::value, NvccRole::output, "o output-file"},
    {Takes::value, NvccRole::search_path,
     "I include-path isystem system-include L library-path include pre-include ccbin "
     "compiler-bindir ldir libdevice-directory"},
    {Takes::value, NvccRole::language, "x"},
    {Takes::value, NvccRole::architecture, "arch gpu-architecture code gpu-code gencode generate-code"},
    {Takes::nothing, NvccRole::device_debug, "G device-debug"},
    {Takes::value, NvccRole::host_flags, "Xcompiler compiler-options"},
    {Takes::value, NvccRole::linker_flags, "Xlinker linker-options"},
    {Takes::value, NvccRole::options_file, "optf options-file"},
    {Takes::nothing, NvccRole::all_dependencies, "MD generate-dependencies-with-compile"},
    {Takes::nothing, NvccRole::user_dependencies, "MMD generate-nonsystem-dependencies-with-compile"},
    {Takes::value, NvccRole::dependency_file, "MF dependency-output"},
    {Takes::value, NvccRole::dependency_target, "MT dependency-target-name"},
    {Takes::nothing, NvccRole::phony_targets, "MP generate-dependency-targets"},
    {Takes::nothing, NvccRole::unsupported,
     "v verbose keep save-temps objtemp objdir-as-tempdir noprof dont-use-profile jobserver "
     "aug-hls augment-host-linker-script"},
    {Takes::value, NvccRole::unsupported,
     "keep-dir time fdevice-time-trace odir output-directory hls host-linker-script"},
    {Takes::value, NvccRole::plain,
     "D define-macro U undefine-macro l library O optimize std m machine t threads cudart cudadevrt "
     "rdc relocatable-device-code maxrregcount ftz prec-div prec-sqrt fmad default-stream Werror "
     "Xptxas ptxas-options Xnvlink nvlink-options Xcudafe Xcicc Xfatbin diag-error diag-suppress "
     "diag-warn ftemplate-backtrace-limit ftemplate-depth split-compile split-compile-extended dopt "
     "Ofc Ofast-compile opt-info optimization-info e entries target-dir target-directory jtd "
     "jump-table-density compress-mode frandom-seed static-global-template-stub brief-diag "
     "brief-diagnostics device-entity-has-hidden-visibility device-stack-protector sanitize"},
    {Takes::nothing, NvccRole::plain,
     "g debug lineinfo generate-line-info shared link m64 w disable-warnings use_fast_math restrict "
     "expt-relaxed-constexpr extended-lambda expt-extended-lambda allow-unsupported-compiler noeh "
     "no-exceptions forward-unknown-to-host-compiler forward-unknown-to-host-linker dlto lto "
     "forward-unknown-opts dlink-time-opt gen-opt-lto nohdinitlist no-host-device-initializer-list "
     "nohdmoveforward no-host-device-move-forward nodlink no-device-link no-align-double "
     "extra-device-vectorization keep-device-functions src-in-ptx source-in-ptx Wreorder "
     "Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this res-usage "
     "Wno-deprecated-declarations Wno-deprecated-gpu-targets resource-usage ewp no-compress err-no "
     "extensible-whole-program display-error-number no-err-no no-display-error-number reloc-ptx "
     "relocatable-ptx use-local-env r relocatable-link"},
});
// clang-format on

const NvccOptionGroup* nvcc_group_of(std::string_view name) {
    for (const NvccOptionGroup& group : nvcc_option_groups) {
        if (text::any_listed(group.names, [&](std::string_view known) { return known == name; })) {
            return &group;
        }
    }
    return nullptr;
}

NvccOption read_nvcc_option(const Strings& argv, std::size_t index) {
    const std::string_view word = argv[index];
    if (!word.starts_with('-')) {
        return {word.starts_with('@') ? NvccRole::unsupported : NvccRole::input, index, {index, 0}};
    }
    const std::size_t dashes = word.starts_with("--") ? 2 : 1;
    const auto [name, rest, has_value] = text::partition(word.substr(dashes), "=");
    if (const NvccOptionGroup* const group = nvcc_group_of(name)) {
        if (group->takes == Takes::nothing || has_value) {
            return {group->role, index, {index, has_value ? dashes + name.size() + 1 : 0}};
        }
        return index + 1 < argv.size() ? NvccOption{group->role, index, {index + 1, 0}}
                                       : NvccOption{NvccRole::unsupported, index, {index, 0}};
    }
    const std::string_view letter = word.substr(1, 1);
    if (word.size() > 2 && text::contains("DUILlOt", letter)) {
        return {nvcc_group_of(letter)->role, index, {index, 2}};
    }
    return {NvccRole::unknown, index, {index, 0}};
}

}  // namespace

std::vector<NvccOption> read_nvcc_options(const Strings& argv, std::size_t program_words) {
    std::vector<NvccOption> options;
    for (std::size_t index = program_words; index < argv.size();
         index = options.back().value.word + 1) {
        options.push_back(read_nvcc_option(argv, index));
    }
    return options;
}

}  // namespace pyext::toolchain
