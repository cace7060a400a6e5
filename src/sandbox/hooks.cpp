#include "sandbox/hooks.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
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

/// The frontend installs these unconfined, so they may only name packages on its index.
Strings checked_requirements(const os::Descriptor& folder) {
    Strings requirements;
    for (const std::string& line : text::splitlines(read_result(folder, "requirements"))) {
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

}  // namespace

Strings run_hook(const HookCall& call, const settings::Settings& settings) {
    if (call.hook.ends_with("_editable")) {
        throw Error(ErrorKind::exec,
                    "an editable install would lead into the sandbox's copy, which is removed")
            .with_hint("install without -e, or unset PYEXT_SANDBOX if you trust the project");
    }
    const std::string current = path::current_directory();
    Request request = request_from_settings(settings, current, call.argv.front(), call.package);
    extend(request.tools, import_paths(call.import_path, request.project));
    const Sandbox sandbox(std::move(request));

    const Delivery delivery = new_delivery(sandbox, call.destination);
    Command command{.argv = call.argv, .directory = sandbox.inside(current)};
    command.argv.push_back(delivery.inside);
    extend(command.argv, sandbox.reachable(call.import_path));
    if (const int status = run_and_explain(sandbox, command); status != 0) {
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
