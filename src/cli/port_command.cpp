#include "cli/subcommand.hpp"
#include "driver/environments.hpp"
#include "port/port.hpp"

namespace pyext::cli {
namespace {

port::PortRequest read_port_request(const Arguments& arguments) {
    const auto input = arguments.value("requirement");
    if (!input || !arguments.operands.empty()) {
        throw Error(ErrorKind::usage, "pyext port takes one requirements or lock file, after -r")
            .with_hint("for example: pyext port -r requirements.txt --python 3.14");
    }
    port::PortRequest request{.input = *input,
                              .output = arguments.value("output").value_or(""),
                              .python = interpreters::find_target(arguments.settings),
                              .settings = arguments.settings,
                              .test = arguments.value("test"),
                              .builds_all = arguments.has("build-all")};
    if (request.test ? text::strip(*request.test).empty() : arguments.has("with")) {
        throw Error(ErrorKind::usage,
                    request.test ? "--test needs a command" : "--with needs --test");
    }
    try {
        request.test_requirements = driver::checked_requirements(arguments.values("with"));
    } catch (const Error&) {
        throw Error(ErrorKind::usage, "--with takes a package's name, with any versions");
    }
    static_cast<void>(interpreters::find_engine(request.python));
    return request;
}

int run_port(const Arguments& arguments) {
    const std::string format = arguments.value("format").value_or("text");
    if (!text::is_among(format, {"text", "json"})) {
        throw Error(ErrorKind::usage, "--format must be text or json, not " + text::quoted(format));
    }
    const port::Report report = port::port(read_port_request(arguments));
    print(
        port::without_passwords(format == "json" ? port::as_json(report) : port::as_text(report)));
    return report.is_success() ? 0 : 1;
}

const bool port_is_known = register_subcommand([]() -> Subcommand {
    return {
        .name = "port",
        .operands = "-r FILE",
        .summary = "Find the few changes that make old pins work on a new Python",
        .options = {{"requirement", "FILE", "The requirements or lock file to port", 'r'},
                    {"output", "FILE", "Write the new requirements file (default: print a diff)",
                     'o'},
                    {"test", "COMMAND", "Also make this pass, in a copy of the current folder"},
                    {"with", "REQUIREMENT", "Install this for the test only"},
                    {"build-all", "", "Also try large sdists, where a later release has a wheel"},
                    {"format", "text|json", "Write the report in this form"}},
        .run = run_port};
});

}  // namespace
}  // namespace pyext::cli
