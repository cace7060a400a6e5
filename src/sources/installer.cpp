#include "sources/installer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/url.hpp"
#include "sources/saved_text.hpp"
#include "standards/names.hpp"

namespace pyext::sources {
namespace {

std::string fetch_script() { return path::join(interpreters::find_package(), "_fetch.py"); }

/// Empty if there is none.
std::string find_uv(const interpreters::TargetPython& target) {
    const std::string places = os::get_variable("PATH").value_or("") + ":" +
                               path::dirname(target.executable) + ":" +
                               path::dirname(os::own_executable());
    const auto uv = os::find_program("uv", places);
    return uv ? path::absolute(*uv) : "";
}

/// Whether any of them may bear on what is installed, or on how an index is reached.
bool has_settings(const ToolSettings& tool) {
    return std::ranges::any_of(tool.options, [](const auto& option) {
        return !text::any_listed(
            "cache-dir no-cache-dir no-cache config-file disable-pip-version-check quiet verbose "
            "progress-bar no-color no-input root-user-action break-system-packages "
            "require-virtualenv python-downloads",
            [&](std::string_view name) { return name == option.first; });
    });
}

/// The names and values that `_fetch.py` reads. Each password goes only to its own server, so
/// those of both tools can be given.
Strings network_fields(const InstallerSettings& settings) {
    const ToolSettings& pip = settings.pip;
    const ToolSettings& uv = settings.uv;
    Strings fields;
    const auto add = [&](const char* name, const Strings& values) {
        for (const std::string& value : values) {
            if (!value.empty()) {
                extend(fields, {name, value});
            }
        }
    };
    const auto variable = [&](const char* name) { return os::value_in(settings.variables, name); };
    for (const UvIndex& index : settings.uv_indexes) {
        const std::string stem = "index-" + standards::canonical_name(index.name);
        const std::string login = Url::encode(uv.value(stem + "-username")) + ":" +
                                  Url::encode(uv.value(stem + "-password"));
        Url url(index.location);
        if (login != ":") {
            url.authority = login + "@" + url.authority.substr(url.authority.rfind('@') + 1);
        }
        add("login", {url.str()});
    }
    for (const char* const name : {"index-url", "extra-index-url", "find-links"}) {
        add("login", pip.list(name));
    }
    add("cert", {pip.value("cert"), uv.value("cert"), variable("REQUESTS_CA_BUNDLE"),
                 variable("CURL_CA_BUNDLE")});
    add("client-cert", {pip.value("client-cert"), variable("SSL_CLIENT_CERT")});
    add("http-proxy", {pip.value("proxy"), uv.value("http-proxy")});
    add("https-proxy", {pip.value("proxy"), uv.value("https-proxy")});
    add("retries", {pip.value("retries"), uv.value("http-retries")});
    add("timeout", {pip.value("timeout"), uv.value("http-timeout")});
    add("keyring", {pip.value("keyring-provider"), uv.value("keyring-provider")});
    for (const Strings& hosts :
         {pip.list("trusted-host"), uv.list("insecure-host"), uv.list("allow-insecure-host")}) {
        add("trusted-host", hosts);
    }
    return fields;
}

}  // namespace

Error tool_failure(const std::string& action, const os::Finished& finished) {
    std::string message = action;
    for (const std::string& line : text::splitlines(finished.output)) {
        message += "\n  " + text::printable(line);
    }
    return {finished.status == 130 ? ErrorKind::interrupted : ErrorKind::exec, message};
}

Installer::Installer(interpreters::TargetPython target, InstallerSettings settings, RunTool run)
    : target_(std::move(target)), settings_(std::move(settings)), run_(std::move(run)) {}

Strings Installer::uv_command(const std::string& action, const std::string& python,
                              const std::string& scratch) const {
    os::write_file(path::join(scratch, "uv.toml"), settings_.project_indexes);
    return {find_uv(target_),
            "pip",
            action,
            "--python",
            python,
            "--project",
            settings_.is_confined ? scratch : settings_.uv_project};
}

const Indexes& Installer::indexes() const {
    return indexes_ ? *indexes_ : indexes_.emplace(find_indexes());
}

Indexes Installer::find_indexes() const {
    const std::string& chosen = settings_.installer;
    if (!text::is_among(chosen, {"", "pip", "uv"})) {
        throw Error(ErrorKind::usage, "--installer (or PYEXT_INSTALLER) must be pip or uv, not " +
                                          text::quoted(chosen));
    }
    Indexes pip = indexes_of_pip(settings_);
    const bool pip_has_index = settings_.pip.names_index != Scope::none;
    const bool uv_has_index = settings_.uv.names_index != Scope::none;
    const bool is_for_pip =
        settings_.pip.is_on("no-index") ||
        (!uv_has_index &&
         (pip_has_index || (has_settings(settings_.pip) && !has_settings(settings_.uv))));
    if (chosen.empty() ? is_for_pip : chosen == "pip") {
        return pip;
    }
    if (find_uv(target_).empty()) {
        // Most projects that name an index for uv are also installed with pip.
        const bool is_users =
            settings_.project_indexes.empty() || settings_.uv.names_index == Scope::variable;
        if (chosen.empty() && (pip_has_index || !uv_has_index || !is_users)) {
            return pip;
        }
        throw Error(ErrorKind::usage, "the settings ask for uv, which is not on PATH")
            .with_hint("install uv, or use pip and its own indexes with PYEXT_INSTALLER=pip");
    }
    if (chosen.empty() && settings_.is_confined && settings_.is_project_the_source) {
        // uv would send the user's passwords to whichever server has an index's name.
        throw Error(ErrorKind::usage,
                    "the project names indexes for uv, which would be asked outside the sandbox")
            .with_hint("PYEXT_INSTALLER=uv uses them, and UV_NO_CONFIG=1 ignores them");
    }
    const os::TemporaryDirectory scratch;
    const std::string emitted = path::join(scratch.path(), "requirements.txt");
    const std::string log = path::join(scratch.path(), "log");
    Strings argv = uv_command("compile", target_.executable, scratch.path());
    extend(argv, {"--quiet", "--emit-index-url", "--emit-find-links", "--output-file", emitted,
                  "/dev/null"});
    const auto errors = os::Descriptor::open(log, O_WRONLY | O_CREAT);
    if (const int status = os::capture_output({.argv = argv, .errors = errors.get()}).status) {
        throw tool_failure("uv cannot read its settings:", {status, os::read_regular_file(log)});
    }
    const Indexes uv = indexes_of_uv(settings_, os::read_text(emitted));
    return chosen.empty() && pip_has_index ? choose_indexes(settings_, pip, uv) : uv;
}

os::Finished Installer::install(const std::string& python, const Strings& options,
                                const Strings& requirements) const {
    const os::TemporaryDirectory scratch;
    const ToolSettings& uv = settings_.uv;
    const std::string pip_conf = path::join(path::dirname(path::dirname(python)), "pip.conf");
    Strings constraints = settings_.build_constraints();
    Strings argv;
    if (indexes().is_uv) {
        for (const std::string& requirement : requirements) {
            if (text::is_among(package_named_by(requirement), uv.list("sources")) &&
                !uv.is_on("no-sources")) {
                throw Error(ErrorKind::usage,
                            "pyext cannot follow tool.uv.sources for the build "
                            "requirement " +
                                text::quoted(requirement))
                    .with_hint("use `pyext run uv build`, or ignore it with UV_NO_SOURCES=1");
            }
        }
        argv = uv_command("install", python, scratch.path());
        // Compiling would start the environment's Python, and so run its .pth files.
        argv.emplace_back("--no-compile-bytecode");
        // The option replaces the variable.
        extend(constraints, uv.list("constraint"));
        if (const std::string pins = uv.value("build-constraint-dependencies"); !pins.empty()) {
            os::write_file(constraints.emplace_back(path::join(scratch.path(), "pins.txt")), pins);
        }
    } else {
        const bool has_keyring = settings_.pip.value("keyring-provider") != "disabled";
        argv = {target_.executable, fetch_script(), "pip", python, has_keyring ? "keyring" : ""};
        extend(argv, {"install", "--disable-pip-version-check", "--no-input", "--no-user",
                      "--target=", "--prefix=" + path::dirname(path::dirname(python)), "--root=/",
                      "--no-compile", "--no-warn-script-location"});
        // pip starts again inside the new environment, and looks for the venv's file there.
        if (os::is_file(settings_.venv_pip_conf) &&
            ::symlink(settings_.venv_pip_conf.c_str(), pip_conf.c_str()) != 0) {
            throw Error::system("cannot make", pip_conf);
        }
    }
    for (const std::string& file : constraints) {
        extend(argv, {"-c", file});
    }
    extend(argv, options);
    argv.emplace_back("--");
    extend(argv, requirements);
    os::Finished finished = run_(argv);
    os::remove_tree(pip_conf);
    return finished;
}

os::Finished Installer::fetch(const Strings& arguments, const Strings& more) const {
    // Other users can read a command line, and these may hold passwords.
    const os::TemporaryDirectory scratch;
    const std::string request = path::join(scratch.path(), "request");
    Strings fields = more;
    extend(fields, network_fields(settings_));
    os::write_file(request, text::join(fields, std::string(1, '\0')));
    Strings argv = {target_.executable, "-IS", "-Xutf8", fetch_script()};
    extend(argv, arguments);
    argv.push_back(request);
    return os::capture_output({argv});
}

std::string Installer::list_links(const std::string& name) const {
    const Indexes& places = indexes();
    const bool asks_all = settings_.uv.value("index-strategy").starts_with("unsafe");
    Strings fields = {"order", !places.is_uv ? "pip" : asks_all ? "all" : "first"};
    if (places.is_uv && settings_.uv.is_on("offline")) {
        extend(fields, {"offline", "1"});
    }
    for (const std::string& place : places.simple) {
        extend(fields, {"index", place});
    }
    for (const std::string& place : places.flat) {
        extend(fields, {"links", place});
    }
    for (const UvIndex& index : places.is_uv ? settings_.uv_indexes : std::vector<UvIndex>()) {
        for (const std::string& status : index.ignored_statuses) {
            extend(fields, {"ignore " + index.location, status});
        }
    }
    const os::Finished finished = fetch({"links", name}, fields);
    if (finished.status != 0) {
        throw tool_failure("cannot look for " + text::quoted(name) + ":", finished);
    }
    return finished.output;
}

void Installer::check_indexes(const Strings& requirements) const {
    for (const std::string& line : requirements) {
        // One with a URL or a marker may never have been looked for.
        if (!indexes().is_uv && line.find_first_of("/;") == std::string::npos) {
            static_cast<void>(list_links(package_named_by(line)));
        }
    }
}

void Installer::download(const std::string& url, const std::string& folder) const {
    Strings fields = {"url", url};
    for (const std::string& place : indexes_ ? indexes_->simple : Strings{}) {
        extend(fields, {"login", place});
    }
    if (const os::Finished finished = fetch({"get", folder}, fields); finished.status != 0) {
        throw tool_failure("cannot download the sdist:", finished);
    }
}

std::string Installer::download_list(const std::string& url) const {
    const os::TemporaryDirectory scratch;
    const std::string file = path::join(scratch.path(), "list");
    const os::Finished finished =
        fetch({"list", file}, {"url", url, "limit", std::to_string(largest_list_mib)});
    if (finished.status != 0) {
        throw tool_failure("cannot download the list:", finished);
    }
    return os::read_file(file);
}

std::string Installer::digest_of(const std::string& file, const std::string& algorithm) const {
    const os::Finished finished = fetch({"digest", file}, {"algorithm", algorithm});
    if (finished.status != 0) {
        throw tool_failure("cannot compute the " + algorithm + " hash:", finished);
    }
    return std::string(text::strip(finished.output));
}

bool Installer::can_install_any(const Strings& wheels) const {
    if (wheels.empty()) {
        return false;
    }
    const os::Finished finished = fetch({"fitting", ""}, {"wheels", text::join(wheels, "/")});
    if (finished.status != 0) {
        throw tool_failure("cannot tell which wheels fit:", finished);
    }
    return !finished.output.empty();
}

Release Installer::find_release(const std::string& requirement, const ReleaseOptions& options,
                                const Strings& hashes) const {
    const auto wanted = standards::Requirement::parse(requirement);
    const bool is_uv = indexes().is_uv;
    for (const std::string& name : is_uv ? Strings{"exclude-newer", "exclude-newer-package",
                                                   "override", "override-dependencies"}
                                         : Strings{"uploaded-prior-to"}) {
        if ((is_uv ? settings_.uv : settings_.pip).options.contains(name) &&
            !is_one_version(wanted.specifier.str())) {
            throw Error(ErrorKind::exec, "pyext cannot tell which release of " +
                                             text::quoted(requirement) +
                                             (is_uv ? " uv's " : " pip's ") + name + " allows")
                .with_hint("name a version with ==, or use a lock file");
        }
    }
    log::info("pyext: fetching " + text::printable(requirement) + " from " +
              indexes().description());
    const std::string package = package_named_by(requirement);
    ReleasePolicy policy(settings_, is_uv, options, package);
    policy.hashes = hashes;
    const auto release = choose_release(wanted, list_links(package), policy);
    if (!release) {
        throw Error(ErrorKind::exec, "cannot fetch " + text::quoted(requirement) +
                                         ": the index has no such release");
    }
    return *release;
}

ListContext list_context_for(const std::function<Installer()>& installer) {
    return {[installer](const std::string& url) { return installer().download_list(url); },
            [installer] {
                const Installer made = installer();
                const InstallerSettings& settings = made.settings();
                Strings of_pip = settings.pip.list("constraint");
                Strings of_uv = settings.uv.list("constraint");
                return of_pip == of_uv || !made.indexes().is_uv ? of_pip : of_uv;
            }};
}

bool Installer::download_sdist(const std::string& requirement, const std::string& folder) const {
    const std::string url = find_release(requirement).sdist;
    if (!url.empty()) {
        download(url, folder);
    }
    return !url.empty();
}

}  // namespace pyext::sources
