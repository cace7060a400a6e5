#include "sandbox/hooks.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "exec/command/cancel.hpp"
#include "exec/nested/outer_run.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/frontend_folders.hpp"
#include "os/locks.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/session.hpp"
#include "sandbox/untrusted_files.hpp"
#include "standards/requirement.hpp"

namespace pyext::sandbox {
namespace {

std::string read_result(const os::Descriptor& folder, const std::string& name) {
    const os::Descriptor file = open_beneath(folder, name, O_RDONLY | O_NONBLOCK);
    if (!file.is_open() || os::status(file).type != os::FileType::regular ||
        os::status(file).size > os::max_text_file_size) {
        refuse_export(text::quoted(name) + " is not a regular file of a sensible size");
    }
    return file.read_all();
}

/// Frontends read nothing else, and the wheel's metadata is made anew.
std::string deliver_metadata(const os::Descriptor& folder, const std::string& destination) {
    Strings names = names_in(folder);
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".dist-info"); });
    if (names.size() != 1 || !is_plain_name(names.front())) {
        refuse_export("the build did not make one .dist-info folder with a plain name");
    }
    const std::string metadata = path::join(names.front(), "METADATA");
    const std::string content = read_result(folder, metadata);
    os::make_directories(path::join(destination, names.front()));
    os::publish_file(path::join(destination, metadata), content);
    return names.front();
}

/// pip's and pdm's build environments are no venvs, and show only in the search paths.
Strings frontend_environments(const std::string& project) {
    Strings folders;
    for (const char* const name : {"PATH", "PYTHONPATH"}) {
        for (const std::string& entry : text::split(os::get_variable(name).value_or(""), ":")) {
            const auto folder = os::frontend_folder_of(entry);
            if (folder && !path::is_within(project, path::real(*folder)) &&
                !path::is_within(path::real(entry), project)) {
                folders.push_back(*folder);
            }
        }
    }
    return folders;
}

/// A confined build cannot reach the slots of `pyext run`, so it gets those that are free now.
std::vector<os::Descriptor> reserve_slots(const exec::OuterRun& run) {
    std::vector<os::Descriptor> slots;
    while (slots.size() < run.slots) {
        if (auto slot = os::lock_shared_slot(run.slots_file(), run.slots)) {
            slots.push_back(std::move(*slot));
        } else if (slots.empty()) {
            std::this_thread::sleep_for(exec::cancel_tick);
        } else {
            break;
        }
    }
    return slots;
}

int run_and_pass_on_account(const Sandbox& sandbox, Command command, const HookCall& call) {
    const auto run = exec::OuterRun::find(os::current_environment());
    if (!run) {
        return run_and_explain(sandbox, command);
    }
    const Delivery notes = new_delivery(sandbox, "");
    exec::OuterRun{.folder = notes.inside}.publish();
    command.variables[exec::OuterRun::variable] = notes.inside;
    const auto slots =
        call.hook == "build_wheel" ? reserve_slots(*run) : std::vector<os::Descriptor>();
    command.variables["PYEXT_JOBS"] = std::to_string(std::max<std::size_t>(slots.size(), 1));
    const int status = run_and_explain(sandbox, command);
    const os::Descriptor folder = open_delivery(sandbox, notes);
    if (text::is_among(exec::OuterRun::account_name, names_in(folder))) {
        call.on_account(read_result(folder, exec::OuterRun::account_name));
    }
    return status;
}

}  // namespace

Strings checked_requirements(const os::Descriptor& folder) {
    Strings requirements;
    for (const std::string& line : text::splitlines(read_result(folder, "requirements"))) {
        if (line.empty()) {
            continue;
        }
        const auto requirement = standards::Requirement::parse(line);
        // pip takes such a name for a file in the current folder.
        const bool is_like_a_file = text::is_among(text::lower(path::extension(requirement.name)),
                                                   {".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2",
                                                    ".tbz", ".xz", ".txz", ".tlz", ".lz", ".lzma"});
        if (!requirement.url.empty() || is_like_a_file) {
            refuse_export("the build requirement " + text::quoted(line) + " names a URL or a file");
        }
        requirements.push_back(requirement.str());
    }
    return requirements;
}

Strings run_hook(const HookCall& call, const settings::Settings& settings) {
    if (call.hook.ends_with("_editable")) {
        throw Error(ErrorKind::exec,
                    "an editable install would lead into the sandbox's copy, which is removed")
            .with_hint(
                "install without -e (for uv sync, with --no-editable), or without the sandbox if "
                "you trust the project");
    }
    const std::string current = path::current_directory();
    Request request = request_from_settings(settings, current, call.argv.front(), call.package);
    extend(request.tools, import_paths(call.import_path, request.project));
    extend(request.tools, frontend_environments(request.project));
    const Sandbox sandbox(std::move(request));

    const Delivery delivery = new_delivery(sandbox, call.destination);
    Command command{.argv = call.argv, .directory = sandbox.inside(current)};
    command.argv.push_back(delivery.inside);
    extend(command.argv, sandbox.reachable(call.import_path));
    if (const int status = run_and_pass_on_account(sandbox, command, call); status != 0) {
        throw Error(ErrorKind::exec, fmt::format("{} ended with status {}", call.hook, status));
    }

    if (call.hook.starts_with("get_requires_")) {
        return checked_requirements(open_delivery(sandbox, delivery));
    }
    if (call.hook.starts_with("prepare_metadata_")) {
        return {deliver_metadata(open_delivery(sandbox, delivery), call.destination)};
    }
    if (names_in(open_delivery(sandbox, delivery)).size() == 1) {
        if (const Strings files = deliver(sandbox, {delivery}); !files.empty()) {
            return {path::basename(files.front())};
        }
    }
    refuse_export("the build did not make exactly one archive");
}

}  // namespace pyext::sandbox
