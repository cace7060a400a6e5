#include "cli/subcommand.hpp"
#include "driver/stand_in.hpp"
#include "interpreters/target.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/url.hpp"

namespace pyext::cli {
namespace {

/// Two would contradict each other.
bool is_earlier_stand_in(const std::string& constraints) {
    const std::string content = os::read_regular_file(constraints);
    return content.starts_with("setuptools @ " + Url::of_file(path::dirname(constraints)).str() +
                               "/");
}

int run_stand_in(const Arguments& arguments) {
    if (arguments.operands.size() != 1) {
        throw Error(ErrorKind::usage, "stand-in takes one folder to write to");
    }
    const driver::StandIn made = driver::write_stand_in(
        arguments.operands.front(),
        path::dirname(interpreters::find_engine(interpreters::find_target(arguments.settings))),
        arguments.value("as-version").value_or(driver::setuptools_version));
    log::info("wrote " + text::printable(made.wheel));
    log::info(
        "pip 25.3 or later, `uv pip` and `uv build` build sdists with pyext once these are set.\n"
        "They do not reach an older pip, `uv sync`, `uv run`, tox, poetry, pdm or a build without\n"
        "isolation, which go on with setuptools, and so without the sandbox. `pyext run` does.");
    // Both tools split the variable at spaces, which a URL does not have.
    const bool is_one_word = text::split(made.constraints).size() == 1;
    const std::string ours = is_one_word ? made.constraints : Url::of_file(made.constraints).str();
    for (const std::string name : {"PIP_BUILD_CONSTRAINT", "UV_BUILD_CONSTRAINT"}) {
        Strings files = text::split(os::get_variable(name).value_or(""));
        std::erase_if(files, is_earlier_stand_in);
        std::erase(files, ours);
        files.push_back(ours);
        print("export " + name + "=" + text::display_command({text::join(files, " ")}) + "\n");
    }
    return 0;
}

const bool stand_in_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "stand-in",
            .operands = "DIR",
            .summary = "Write a wheel named setuptools that leads to pyext",
            .options = {{"as-version", "VERSION",
                         "Pass for this setuptools, to meet an upper bound (default: 84.0.0)"}},
            .run = &run_stand_in};
});

}  // namespace
}  // namespace pyext::cli
