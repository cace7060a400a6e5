#include "driver/confined.hpp"

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "sandbox/hooks.hpp"
#include "sandbox/session.hpp"

namespace pyext::driver {

sandbox::Request sandbox_request(const interpreters::TargetPython& target,
                                 const settings::Settings& settings, const std::string& source) {
    sandbox::Request request = sandbox::request_from_settings(
        settings, source, target.executable, path::dirname(interpreters::find_engine(target)));
    request.tools.push_back(os::own_executable());
    return request;
}

int run_script_confined(const interpreters::TargetPython& target,
                        const settings::Settings& settings, Strings command) {
    const std::string script = command.front();
    if (script == "-") {
        throw Error(ErrorKind::usage, "a sandboxed script must be a file, as it gets no input");
    }
    // A script that is itself a link must not decide which tree is copied.
    const std::string current = path::current_directory();
    const bool is_package = os::is_directory(script);
    const std::string spelled =
        path::absolute(is_package ? script : path::join(".", path::dirname(script)));
    const std::string folder = path::real(spelled);
    const sandbox::Sandbox box(sandbox_request(target, settings, folder));

    const bool starts_inside = path::is_within(current, box.project());
    const std::string directory = box.inside(starts_inside ? current : folder);
    if (!starts_inside || path::is_absolute(script) || script.starts_with("..")) {
        command.front() = path::join(box.inside(folder), is_package ? "" : path::basename(script));
    }
    std::vector<sandbox::Delivery> deliveries = sandbox::redirect_dist_options(box, command);
    deliveries.push_back(sandbox::default_delivery(directory));
    command.insert(command.begin(), {os::own_executable(), "--"});

    const int status = run_and_explain(box, {.argv = command, .directory = directory});
    if (status == 0 && deliver_and_report(box, deliveries).empty()) {
        for (const char* const name : {"bdist_wheel", "sdist", "install", "develop", "build_ext"}) {
            if (text::is_among(name, command)) {
                log::warning(
                    "nothing left the sandbox: only a wheel or an sdist in dist/, or in a "
                    "folder given with -d, does");
                break;
            }
        }
    }
    return status;
}

sandbox::Delivery isolate(const sandbox::Sandbox& box, sandbox::Command& command,
                          const IsolatedTry& attempt) {
    sandbox::Delivery folder = sandbox::new_delivery(box, "");
    command.variables.merge(attempt.prepare(folder.inside));
    Strings search_path = {path::dirname(attempt.python.executable)};
    extend(search_path, box.reachable(text::split(
                            os::get_variable("PATH").value_or(os::default_search_path), ":")));
    command.variables["PATH"] = text::join(search_path, ":");
    return folder;
}

Strings requirements_in(const sandbox::Sandbox& box, const sandbox::Delivery& folder) {
    return sandbox::checked_requirements(open_delivery(box, folder));
}

IsolatedOutcome build_confined(const interpreters::TargetPython& target,
                               const settings::Settings& settings, const BuildRequest& request,
                               const IsolatedTry* isolation) {
    const std::string source = path::real(request.source);
    const sandbox::Sandbox box(sandbox_request(target, settings, source));
    sandbox::Delivery delivery = sandbox::new_delivery(box, request.output.value_or("dist"));
    delivery.is_named = request.output.has_value();
    sandbox::Command command{.argv = {os::own_executable(), "build", "--out-dir", "."},
                             .directory = delivery.inside};
    for (const std::string& kind : request.kinds) {
        command.argv.push_back("--" + kind);
    }
    for (const std::string& setting : request.config_settings) {
        command.argv.push_back("--config-setting=" + setting);
    }
    if (box.project() != source) {
        extend(command.argv, {"--project-root", box.inside(box.project())});
    }
    command.argv.push_back(box.inside(source));
    const auto notes =
        isolation == nullptr ? std::nullopt : std::optional(isolate(box, command, *isolation));
    const int status = run_and_explain(box, command);
    if (status == 0 && deliver_and_report(box, {delivery}).empty()) {
        throw Error(ErrorKind::exec, "the build made no wheel or sdist");
    }
    return {status, notes && status != 0 ? requirements_in(box, *notes) : Strings()};
}

}  // namespace pyext::driver
