#include "port/checking/checker.hpp"

#include <algorithm>

#include "driver/test_command.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "port/checking/probe.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/request.hpp"
#include "sandbox/supervisor/denials.hpp"

namespace pyext::port {
namespace {

/// Of a longer output, the end is kept.
constexpr std::size_t most_output = std::size_t{16} << 20U;

sandbox::Outcome run_collecting(const sandbox::Sandbox& box, const sandbox::Command& command,
                                std::string& output) {
    return box.run(command, {.on_output = [&](std::string_view more) {
                       output.erase(0, output.size() > 2 * most_output ? most_output : 0);
                       output += more;
                   }});
}

}  // namespace

std::string Checker::venv() const {
    return path::join(path::real(context_.scratch.path()), "venv");
}

std::string Checker::site() const {
    return path::join(venv(), "lib/python" + context_.python.version, "site-packages");
}

void Checker::install(const Resolution& resolution) {
    if (installed_lines_ == resolution.lines()) {
        return;
    }
    // A new one each time, since uv starts its Python, which would run the .pth files there.
    os::remove_tree(venv());
    const std::string python = context_.make_venv(venv());
    const std::string configuration = os::read_file(path::join(venv(), "pyvenv.cfg"));
    resolver_.install(resolution, python);
    // These two decide what the sandbox may read, and a wheel can write anywhere in the venv.
    os::publish_file(path::join(venv(), "pyvenv.cfg"), configuration);
    os::publish_file(path::join(venv(), sandbox::build_environment_mark), "");
    installed_ = Distributions::in(site());
    for (const auto& [name, package] : resolution.packages) {
        if (!installed_.packages.contains(name)) {
            throw Error(ErrorKind::exec, "uv has not installed " + text::quoted(name))
                .with_hint("one of uv's settings may leave it out");
        }
    }
    installed_lines_ = resolution.lines();
}

sandbox::Request Checker::confinement(const settings::Settings& settings,
                                      const std::string& project) const {
    sandbox::Request request = sandbox::request_from_settings(
        settings, project, path::join(venv(), "bin/python"), interpreters::find_package());
    request.has_own_cache = false;
    // Network libraries look names up there as they are imported.
    extend(request.tools, {"/etc/protocols", "/etc/services"});
    return request;
}

std::string Checker::probe(const Strings& packages, const Strings& newer) {
    const std::string file = path::join(path::real(context_.scratch.path()), "request.json");
    const std::string bytecode = path::join(path::dirname(file), "bytecode");
    os::make_directories(bytecode);
    os::write_file(file, probe_request(installed_, {.packages = packages,
                                                    .newer = newer,
                                                    .site = site(),
                                                    .bytecode = bytecode,
                                                    .minor = context_.python.minor(),
                                                    .jobs = context_.jobs()}));
    settings::Settings settings = context_.settings;
    settings.project_root.reset();
    sandbox::Request request = confinement(settings, file);
    request.allow_write.push_back(bytecode);
    const sandbox::Sandbox box(std::move(request));
    const std::string script = path::join(interpreters::find_package(), "_port.py");
    std::string output;
    const sandbox::Outcome outcome = run_collecting(
        box, {{box.interpreter(), "-I", script, box.inside(file)}, box.workspace().home()}, output);
    if (outcome.status != 0) {
        throw sources::tool_failure("cannot check the installed packages:",
                                    {outcome.status, output + outcome.exceeded.value_or("")});
    }
    return output;
}

Inspection Checker::inspect(const Resolution& resolution, const Strings& packages,
                            const Strings& newer) {
    const Strings question = {"inspect", text::join(resolution.lines(), "\n"),
                              text::join(packages, " "), text::join(newer, " ")};
    const Strings& answer = context_.memo.recall(question, [&] {
        install(resolution);
        Strings fields = {probe(packages, newer)};
        for (const auto& [name, package] : installed_.packages) {
            extend(fields, {name, text::join(package.modules, " "),
                            text::join(package.requirements, "\n")});
        }
        return fields;
    });
    Inspection inspection;
    for (std::size_t at = 1; at + 2 < answer.size(); at += 3) {
        inspection.installed.packages[answer[at]] = {text::split(answer[at + 1]),
                                                     text::splitlines(answer[at + 2])};
    }
    inspection.findings =
        probe_findings(answer.at(0), packages, inspection.installed, context_.python.minor());
    return inspection;
}

TestRun Checker::test(const Resolution& resolution, const std::string& command) {
    install(resolution);
    const Strings argv = {"/bin/sh", "-c", command};
    const std::string programs = path::join(venv(), "bin");
    driver::require_own_programs(argv, programs, "--with");
    const std::string current = path::real(path::current_directory());
    const sandbox::Sandbox box(confinement(context_.settings, current));
    Strings places = {programs};
    extend(places, box.reachable(text::split(os::get_variable("PATH").value_or(""), ":")));
    TestRun run;
    const sandbox::Outcome outcome = run_collecting(
        box,
        {argv, box.inside(current), {{"PATH", text::join(places, ":")}, {"VIRTUAL_ENV", venv()}}},
        run.output);
    run.status = outcome.status;
    if (run.status == 0) {
        return run;
    }
    for (const Traceback& traceback : tracebacks_in(run.output, context_.python.minor())) {
        Finding finding{.kind = Finding::Kind::test};
        explain(finding, traceback, installed_, box.inside(current));
        run.findings.push_back(std::move(finding));
    }
    run.output = text::replace(run.output, box.workspace().mirror_of("/"), "/");
    run.output += outcome.exceeded ? "\n" + *outcome.exceeded : "";
    for (const std::string& denial : sandbox::explain_denials(outcome.denials, box)) {
        // Python tries to write its byte code there.
        run.output += text::contains(denial, venv()) ? "" : "\nthe sandbox denied " + denial;
    }
    return run;
}

}  // namespace pyext::port
