#include "cli/script_command.hpp"

#include "driver/build.hpp"
#include "os/error.hpp"

namespace pyext::cli {

int build_with_script(Strings command, const settings::Settings& settings) {
    if (settings.isolated && !os::get_variable("PYEXT_ISOLATED")) {
        throw Error(ErrorKind::usage, "--isolated is for `pyext build` and `pyext audit`");
    }
    const bool is_like_an_option = command.front().size() > 1 && command.front().starts_with('-');
    if (is_like_an_option) {
        command.insert(command.begin(), "--");
    }
    return driver::build_with_script(interpreters::find_target(settings), settings,
                                     std::move(command), is_like_an_option ? 1 : 0);
}

}  // namespace pyext::cli
