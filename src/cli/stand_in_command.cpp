#include "cli/stand_in.hpp"
#include "cli/subcommand.hpp"
#include "cli/target.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::cli {
namespace {

int run_stand_in(const Arguments& arguments) {
    if (arguments.operands.size() != 1) {
        throw Error(ErrorKind::usage, "stand-in takes one folder to write to");
    }
    const StandIn made = write_stand_in(arguments.operands.front(),
                                        path::dirname(find_engine(find_target(arguments.settings))),
                                        arguments.value("as-version").value_or("84.0.0"));
    log::info("wrote " + text::printable(made.wheel));
    log::info("pip and uv build sdists with pyext once these are set:");
    // Both tools split the variable at spaces, which a URL does not have.
    const bool is_one_word = text::split(made.constraints).size() == 1;
    const std::string value =
        text::display_command({is_one_word ? made.constraints : file_url(made.constraints)});
    print("export PIP_BUILD_CONSTRAINT=" + value + "\nexport UV_BUILD_CONSTRAINT=" + value + "\n");
    return 0;
}

const bool stand_in_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "stand-in",
            .operands = "DIR",
            .summary = "Let pip and uv build third-party sdists with pyext",
            .options = {{"as-version", "VERSION",
                         "Pass for this setuptools, to meet an upper bound (default: 84.0.0)"}},
            .run = &run_stand_in};
});

}  // namespace
}  // namespace pyext::cli
