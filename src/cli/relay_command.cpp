#include <unistd.h>

#include <atomic>
#include <csignal>

#include "cli/subcommand.hpp"
#include "os/files.hpp"
#include "store/remote/relay.hpp"

namespace pyext::cli {
namespace {

/// Its input is the socket to listen on.
int relay_command(const Arguments& given) {
    // What the starter has left open may be a pipe whose reader waits for its end.
    for (const std::string& name : os::list_names("/proc/self/fd")) {
        if (const auto number = text::to_integer(name); number > STDERR_FILENO) {
            ::close(static_cast<int>(*number));
        }
    }
    const auto starter = static_cast<pid_t>(text::to_integer(given.operands.at(0)).value_or(0));
    store::serve_as_relay(os::Descriptor(STDIN_FILENO), given.settings, os::current_environment(),
                          [&] { return ::kill(starter, 0) == 0; });
    return 0;
}

const bool relay_is_known = register_subcommand(
    []() -> Subcommand { return {.name = "relay", .operands = "PID", .run = relay_command}; });

}  // namespace
}  // namespace pyext::cli
