#include "cli/subcommand.hpp"
#include "driver/launch.hpp"
#include "os/error.hpp"

namespace pyext::cli {
namespace {

int launch_compiler(const Arguments& arguments) {
    const Strings& words = arguments.operands;
    const std::size_t own = arguments.has("wrapped") ? 3 : arguments.has("intercepted") ? 1 : 0;
    if (words.size() <= own) {
        throw Error(ErrorKind::usage, "pyext launch needs a command");
    }
    const Strings argv(words.begin() + static_cast<std::ptrdiff_t>(own), words.end());
    return arguments.has("wrapped") ? driver::launch_wrapped(words[0], words[1], words[2], argv)
           : arguments.has("intercepted") ? driver::launch_intercepted(words[0], argv)
                                          : driver::launch(argv);
}

const bool launch_is_known = register_subcommand([]() -> Subcommand {
    return {
        .name = "launch",
        .operands = "COMPILER [ARGS...]",
        .options = {{"intercepted", "", "The compiler's file comes first"},
                    {"wrapped", "", "A job's folder, its log and the compiler's file come first"}},
        .run = launch_compiler,
        .option_place = OptionPlace::before_operands};
});

}  // namespace
}  // namespace pyext::cli
