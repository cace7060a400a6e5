#include "toolchain/program_kind.hpp"

#include <algorithm>
#include <array>

#include "os/elf.hpp"
#include "os/error.hpp"
#include "os/file_search.hpp"
#include "os/text.hpp"

namespace pyext::toolchain {
namespace {

struct Signature {
    ProgramKind kind;
    /// Texts that the program holds. The bars are taken out; they keep pyext from holding them too.
    std::array<std::string_view, 2> texts;
};

// The first match counts, and the largest programs come first.
constexpr auto signatures = std::to_array<Signature>({
    {ProgramKind::tool, {"compiled by |GNU C version"}},
    {ProgramKind::clang, {"CCC_OVERRIDE|_OPTIONS", "-cc1|as"}},
    {ProgramKind::gcc, {"%(cc1|_options)"}},
    {ProgramKind::nvcc, {"Cuda compiler |driver"}},
    {ProgramKind::device_tool, {"orig_src|_path_name"}},
    {ProgramKind::device_tool, {"Ptx optimizing |assembler"}},
    {ProgramKind::device_tool, {"embedded-|fatbin", "NVIDIA |(R)"}},
    {ProgramKind::tool, {"GNU |assembler"}},
    {ProgramKind::tool, {"collect2 |version"}},
    {ProgramKind::tool, {"GNU |ld %s"}},
    {ProgramKind::tool, {"GNU |gold"}},
    {ProgramKind::tool, {"lld is a |generic driver"}},
    {ProgramKind::tool, {"mold-|wrapper.so"}},
    {ProgramKind::tool, {"--localize|-symbol", "--add-gnu|-debuglink"}},
    {ProgramKind::link_time_optimiser, {"COLLECT_GCC|_OPTIONS", "-fl|trans"}},
});

}  // namespace

ProgramKind recognise_program(const std::string& file) try {
    if (!os::is_elf_file(file)) {
        return ProgramKind::unknown;
    }
    const auto is_held = [&](std::string_view spelled) {
        return spelled.empty() || os::file_mentions(file, {text::replace(spelled, "|", "")});
    };
    const auto* const found = std::ranges::find_if(
        signatures, [&](const Signature& row) { return std::ranges::all_of(row.texts, is_held); });
    return found == signatures.end() ? ProgramKind::unknown : found->kind;
} catch (const Error&) {
    return ProgramKind::unknown;
}

}  // namespace pyext::toolchain
