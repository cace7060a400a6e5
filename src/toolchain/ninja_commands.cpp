#include "toolchain/ninja_commands.hpp"

#include "os/process.hpp"
#include "toolchain/shell.hpp"

namespace pyext::toolchain {

std::optional<std::vector<Strings>> ninja_compiles(const std::string& directory) {
    const os::Finished listing =
        os::capture_output({.argv = {"ninja", "-t", "commands"}, .directory = directory});
    std::vector<Strings> commands;
    for (const std::string& line : text::split(text::rstrip(listing.output), "\n")) {
        auto words = shell_words(line);
        if (listing.status != 0 || !words || !text::is_among("-c", *words)) {
            return std::nullopt;
        }
        commands.push_back(std::move(*words));
    }
    return commands;
}

}  // namespace pyext::toolchain
