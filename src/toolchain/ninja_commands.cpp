#include "toolchain/ninja_commands.hpp"

#include <algorithm>
#include <utility>

#include "os/process.hpp"
#include "toolchain/nvcc/options.hpp"
#include "toolchain/shell.hpp"

namespace pyext::toolchain {
namespace {

bool is_device_link(const Strings& argv) {
    const Invocation invocation = analyse(argv);
    return invocation.is_nvcc &&
           std::ranges::count(read_nvcc_options(argv, invocation.program_words),
                              NvccRole::device_link, &NvccOption::role) != 0;
}

}  // namespace

std::optional<std::vector<std::vector<Strings>>> ninja_compiles(const std::string& directory) {
    const os::Finished listing =
        os::capture_output({.argv = {"ninja", "-t", "commands"}, .directory = directory});
    std::vector<std::vector<Strings>> batches;
    bool follows_compile = false;
    for (const std::string& line : text::split(text::rstrip(listing.output), "\n")) {
        auto words = shell_words(line);
        const bool is_compile = words && text::is_among("-c", *words);
        if (listing.status != 0 || !(is_compile || (words && is_device_link(*words)))) {
            return std::nullopt;
        }
        if (!std::exchange(follows_compile, is_compile) || !is_compile) {
            batches.emplace_back();
        }
        batches.back().push_back(std::move(*words));
    }
    return batches;
}

}  // namespace pyext::toolchain
