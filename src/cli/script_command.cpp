#include "cli/script_command.hpp"

#include "driver/confined.hpp"
#include "interpreters/hosting.hpp"
#include "os/error.hpp"

namespace pyext::cli {

int build_with_script(Strings command, const settings::Settings& settings) {
    if (settings.isolated && !os::get_variable("PYEXT_ISOLATED")) {
        throw Error(ErrorKind::usage, "--isolated is for `pyext build` and `pyext audit`");
    }
    if (settings.sandbox) {
        return driver::run_script_confined(interpreters::find_target(settings), settings,
                                           std::move(command));
    }
    if (command.front().size() > 1 && command.front().starts_with('-')) {
        command.insert(command.begin(), "--");
    }
    return interpreters::run_setup_script(interpreters::find_target(settings), settings, command);
}

}  // namespace pyext::cli
