#include "cli/subcommand.hpp"

#include <unistd.h>

#include "os/descriptor.hpp"
#include "os/error.hpp"

namespace pyext::cli {
namespace {

std::map<std::string_view, Subcommand>& subcommand_registry() {
    static std::map<std::string_view, Subcommand> registry;
    return registry;
}

}  // namespace

bool register_subcommand(Subcommand (*describe)()) noexcept {
    const Subcommand subcommand = describe();
    return subcommand_registry().emplace(subcommand.name, subcommand).second;
}

const std::map<std::string_view, Subcommand>& subcommands() { return subcommand_registry(); }

void print(std::string_view text) {
    if (!os::write_fully(STDOUT_FILENO, text)) {
        throw Error::system("cannot write", "standard output");
    }
}

}  // namespace pyext::cli
