#include "cli/confined.hpp"

#include <fmt/core.h>

#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/settings.hpp"
#include "sandbox/denials.hpp"
#include "sandbox/readable_paths.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::cli {
namespace {

/// In a build tree, and as uv can install it, the package is made of links to files elsewhere.
void add_linked_folders(std::set<std::string>& folders, const std::string& package) {
    for (const os::DirectoryEntry& entry : os::list_directory(package)) {
        const std::string file = path::join(package, entry.name);
        const bool is_folder = entry.type == os::FileType::directory;
        if (entry.is_symlink) {
            const std::string target = path::join(package, sandbox::read_link(file).value_or("."));
            folders.insert(is_folder ? target : path::dirname(target));
        } else if (is_folder && entry.name != "__pycache__") {
            add_linked_folders(folders, file);
        }
    }
}

Strings own_files(const Target& target) {
    const std::string package = path::dirname(find_engine(target));
    std::set<std::string> files{os::own_executable(), package, path::join(package, "_vendor")};
    if (os::is_symlink(path::join(package, "__init__.py"))) {
        add_linked_folders(files, package);
    }
    return {files.begin(), files.end()};
}

void warn_of_unused_settings() {
    for (const char* const name : {"trace", "compile-commands", "launcher"}) {
        if (settings::value(name)) {
            log::warning(fmt::format("--{} has no effect in the sandbox", name));
        }
    }
}

}  // namespace

sandbox::Request sandbox_request(const Target& target, const std::string& source) {
    const std::string real = path::real(source);
    const auto named = settings::value("project-root");
    const std::string root = named ? path::real(*named) : real;
    if (!path::is_within(real, root)) {
        throw Error(ErrorKind::usage, fmt::format("--project-root {} does not hold {}",
                                                  text::quoted(*named), text::quoted(real)));
    }
    if (!named && sandbox::holds_home(root)) {
        throw Error(ErrorKind::usage,
                    "the project would be " + text::quoted(root) + ", with your home folder in it")
            .with_hint("move the project into a folder of its own");
    }
    sandbox::Request request = sandbox::request_from_settings(root, target.executable);
    request.tools = own_files(target);
    return request;
}

int run_and_explain(const sandbox::Sandbox& box, const sandbox::Command& command) {
    warn_of_unused_settings();
    const sandbox::Outcome outcome =
        box.run(command, {.on_start = [](sandbox::Backend backend) {
                    log::info(fmt::format("pyext: sandbox: {}", sandbox::name_of(backend)));
                }});
    if (outcome.exceeded) {
        throw Error(ErrorKind::exec, *outcome.exceeded);
    }
    if (const Strings lines = sandbox::explain_denials(outcome.denials, box); !lines.empty()) {
        log::write(log::Level::error, "pyext: the sandbox denied:\n  " + text::join(lines, "\n  "));
    }
    return outcome.status;
}

Strings deliver_and_report(const sandbox::Sandbox& box,
                           const std::vector<sandbox::Delivery>& deliveries) {
    Strings published = sandbox::deliver(box, deliveries);
    for (const std::string& file : published) {
        const bool is_near = path::is_within(file, path::current_directory());
        log::info("pyext: wrote " + text::printable(is_near ? path::relative(file) : file));
    }
    return published;
}

int run_script_confined(const Target& target, Strings command) {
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
    const sandbox::Sandbox box(sandbox_request(target, folder));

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

}  // namespace pyext::cli
