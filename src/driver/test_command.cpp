#include "driver/test_command.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "toolchain/shell.hpp"

namespace pyext::driver {
namespace {

/// pyenv's shims, and the scripts of a venv with a long path, start with a shell.
bool is_script_of_python(const std::string& file) {
    const std::string start = os::read_regular_file(file);
    const std::string folder = path::dirname(file);
    const bool is_of_system = text::is_among(folder, {"/bin", "/usr/bin", "/usr/local/bin"});
    return start.starts_with("#!") &&
           (text::contains(text::partition(start, "\n").before, "python") ||
            (!is_of_system && os::exists(path::join(folder, "python3"))));
}

}  // namespace

void require_own_programs(const Strings& argv, const std::string& programs,
                          std::string_view option) {
    for (const toolchain::PlainCommand& command : toolchain::plain_commands(argv, "/")) {
        const std::string& name = command.argv.front();
        if (!text::contains(name, "/") && !os::exists(path::join(programs, name)) &&
            (name.starts_with("python") ||
             is_script_of_python(os::find_program(name).value_or("")))) {
            throw Error(ErrorKind::usage,
                        "the test's " + text::quoted(name) + " is not in the new environment")
                .with_hint(
                    fmt::format("name its package with {}, or run it as `python ...`", option));
        }
    }
}

}  // namespace pyext::driver
