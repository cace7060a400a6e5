#include "port/packages/uv.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "standards/version.hpp"

namespace pyext::port {
namespace {

std::string toml_string(const std::string& value) {
    return '"' + text::replace(text::replace(value, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string toml_list(const Strings& values) {
    std::string list;
    for (const std::string& value : values) {
        list += toml_string(value) + ",";
    }
    return "[" + list + "]";
}

/// pip's settings, as a uv.toml. They may hold passwords, so they stay off the command line.
std::string settings_like_pip(const sources::Indexes& indexes, const sources::ToolSettings& pip) {
    std::string file = fmt::format(
        "index-strategy = 'unsafe-best-match'\nfind-links = {}\nallow-insecure-host = {}\n",
        toml_list(indexes.flat), toml_list(pip.list("trusted-host")));
    if (const std::string proxy = pip.value("proxy"); !proxy.empty()) {
        file += fmt::format("http-proxy = {0}\nhttps-proxy = {0}\n", toml_string(proxy));
    }
    if (pip.value("keyring-provider") != "disabled" && os::find_program("keyring")) {
        file += "keyring-provider = 'subprocess'\n";
    }
    if (indexes.simple.empty()) {
        return file + "no-index = true\n";
    }
    for (const std::string& url : indexes.simple) {
        file += "[[index]]\nurl = " + toml_string(url) + "\n";
    }
    return file + "default = true\n";
}

/// For `env`: uv gets none of its own index settings, and pip's certificates.
Strings variables_like_pip(const sources::ToolSettings& pip) {
    Strings argv;
    for (const std::string& name :
         text::split("UV_INDEX UV_DEFAULT_INDEX UV_INDEX_URL UV_EXTRA_INDEX_URL UV_FIND_LINKS "
                     "UV_INDEX_STRATEGY UV_NO_CONFIG UV_CONFIG_FILE")) {
        extend(argv, {"-u", name});
    }
    for (const auto& [option, variable] :
         {std::pair("cert", "SSL_CERT_FILE="), {"client-cert", "SSL_CLIENT_CERT="}}) {
        if (const std::string file = pip.value(option); !file.empty()) {
            argv.push_back(variable + path::absolute(file));
        }
    }
    return argv;
}

/// With these, uv would install elsewhere, or other than what the target needs.
void require_plain_settings(const sources::ToolSettings& uv) {
    for (const std::string& name :
         text::split("target prefix python-platform python-version no-deps no-emit-package")) {
        if (const std::string value = uv.value(name); !value.empty() && value != "false") {
            throw Error(ErrorKind::usage,
                        "pyext port cannot check a result with uv's setting " + text::quoted(name))
                .with_hint("take it out, or ignore uv's files with UV_NO_CONFIG=1");
        }
    }
}

/// The first release that has all that this run asks of it.
std::string oldest_uv_for(const Strings& options, bool has_proxy_in_file) {
    if (std::ranges::any_of(
            options, [](const auto& word) { return word.starts_with("--prerelease-package"); })) {
        return "0.12.1";
    }
    // An older uv does not say which packages lack a wheel, so none would be built.
    return has_proxy_in_file ? "0.9.23" : "0.5.10";
}

bool is_older(const std::string& uv, const std::string& wanted) {
    const Strings words = text::split(os::capture_output({{uv, "--version"}}).output);
    const auto version = standards::Version::try_parse(words.size() > 1 ? words[1] : "");
    return version && *version < standards::Version::parse(wanted);
}

}  // namespace

std::string Uv::program(const std::string& found, const std::string& oldest) {
    const std::string wanted = "uv>=" + oldest;
    const auto install = [&](const std::string& folder) {
        show_progress("installing " + wanted + ", which resolves, into pyext's cache");
        const os::Finished finished = context_.installer.install(context_.make_venv(folder),
                                                                 {"--only-binary=:all:"}, {wanted});
        if (finished.status != 0) {
            throw sources::tool_failure("pyext port needs " + wanted + ", and cannot install it:",
                                        finished)
                .with_hint(found.empty() ? "put uv on PATH" : "upgrade " + text::quoted(found));
        }
    };
    std::string& chosen = programs_[oldest];
    if (chosen.empty() && (found.empty() || is_older(found, oldest))) {
        const Strings key = {wanted, context_.installer.settings().digest({"uv"})};
        chosen =
            path::join(context_.kept.obtain(store::Bucket::environments, key, install), "bin/uv");
    }
    return chosen = chosen.empty() ? found : chosen;
}

os::Finished Uv::run(const std::string& action, const std::string& python, Strings lines,
                     const Strings& options) {
    const sources::Installer& installer = context_.installer;
    const os::TemporaryDirectory scratch;
    Strings argv = installer.uv_command(action, python, scratch.path());
    const sources::ToolSettings& pip = installer.settings().pip;
    const bool is_like_pip = !installer.indexes().is_uv;
    argv.front() =
        program(argv.front(), oldest_uv_for(options, is_like_pip && !pip.value("proxy").empty()));
    // The search's own lists have no hashes, and no option overrules this variable.
    Strings launcher = {"env", "-u", "UV_REQUIRE_HASHES"};
    if (is_like_pip) {
        const std::string settings = path::join(scratch.path(), "pip.toml");
        os::write_file(settings, settings_like_pip(installer.indexes(), pip));
        extend(launcher, variables_like_pip(pip));
        extend(argv, {"--config-file", settings});
        for (const std::string& file : pip.list("constraint")) {
            lines.push_back("-c " +
                            (os::exists(file) ? Url::of_file(path::absolute(file)).str() : file));
        }
    } else {
        require_plain_settings(installer.settings().uv);
    }
    const std::string list = path::join(scratch.path(), "wanted.txt");
    os::write_file(list, text::join(lines, "\n"));
    extend(argv, {"--quiet", "--color=never", "--no-build", "--no-sources"});
    extend(argv, options);
    argv.resize(argv.size() + (action == "install" ? 1 : 0), "-r");
    argv.push_back(list);
    // Should a setting of the user's make it build after all, that is confined.
    extend(launcher, argv);
    return installer.run(launcher);
}

}  // namespace pyext::port
