#include "sources/installer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"
#include "store/digest.hpp"

namespace pyext::sources {
namespace {

/// Of `pyext/_fetch.py`.
constexpr int status_without_sdist = 3;

}  // namespace

Error tool_failure(const std::string& action, const os::Finished& finished) {
    std::string message = action;
    for (const std::string& line : text::splitlines(finished.output)) {
        message += "\n  " + text::printable(line);
    }
    return {finished.status == 130 ? ErrorKind::interrupted : ErrorKind::exec, message};
}

Installer::Installer(interpreters::TargetPython target, RunTool run)
    : target_(std::move(target)), run_(std::move(run)) {
    const std::string places = os::get_variable("PATH").value_or("") + ":" +
                               path::dirname(target_.executable) + ":" +
                               path::dirname(os::own_executable());
    // uv has no variable for that.
    const bool has_index =
        !text::is_among(os::get_variable("PIP_NO_INDEX").value_or(""), {"1", "true", "yes", "on"});
    uv_ = has_index ? os::find_program("uv", places).value_or("") : "";
    uv_ = uv_.empty() ? uv_ : path::absolute(uv_);
}

Strings Installer::helper(const std::string& action) const {
    return {target_.executable, path::join(interpreters::find_package(), "_fetch.py"), action};
}

os::Finished Installer::install(const std::string& python, const Strings& options,
                                const Strings& requirements) const {
    Strings argv = helper("pip");
    if (is_uv()) {
        // Compiling would start the environment's Python, and so run its .pth files.
        argv = {uv_, "pip", "install", "--python", python, "--no-compile-bytecode"};
    } else {
        extend(argv, {"--python", python, "install", "--disable-pip-version-check", "--no-user",
                      "--no-compile", "--no-warn-script-location"});
    }
    extend(argv, options);
    argv.emplace_back("--");
    extend(argv, requirements);
    return run_(argv, false);
}

void Installer::download(const std::string& url, const std::string& folder) const {
    Strings argv = helper("get");
    extend(argv, {url, folder});
    if (const os::Finished finished = run_(argv, true); finished.status != 0) {
        throw tool_failure("cannot download the sdist:", finished);
    }
}

std::string Installer::digest_of(const std::string& file, const std::string& algorithm) const {
    constexpr const char* program =
        "import hashlib, sys; print(hashlib.new(sys.argv[2], open(sys.argv[1], "
        "'rb').read()).hexdigest())";
    return std::string(text::strip(
        os::capture_output({{target_.executable, "-ISc", program, file, algorithm}}).output));
}

/// uv downloads only to install. But told that the package needs nothing, it locks it unseen.
bool Installer::download_with_uv(const std::string& requirement, const std::string& folder) const {
    const os::TemporaryDirectory scratch;
    const std::string name =
        standards::canonical_name(standards::Requirement::parse(requirement).name);
    const std::string lock = path::join(scratch.path(), "pylock.toml");
    const std::string wanted = path::join(scratch.path(), "wanted.txt");
    os::write_file(wanted, requirement);
    os::write_file(path::join(scratch.path(), "uv.toml"),
                   fmt::format("dependency-metadata = [{{ name = \"{}\" }}]\n", name));
    const os::Finished finished =
        run_({uv_, "pip", "compile", "--quiet", "--project", scratch.path(), "--python",
              target_.executable, "--universal", "--no-deps", "--output-file", lock, wanted},
             true);
    if (finished.status != 0) {
        throw tool_failure("cannot find " + text::quoted(requirement) + ":", finished);
    }
    const project::ConfigValue document = project::parse_toml(os::read_text(lock), lock);
    for (const project::ConfigValue& package : document["packages"].items) {
        const project::ConfigValue& sdist = package["sdist"];
        if (!sdist["url"].text.empty() || !sdist["path"].text.empty()) {
            const std::string digest = sdist["hashes"]["sha256"].text;
            const std::string place = sdist["url"].text.empty()
                                          ? path::join(scratch.path(), sdist["path"].text)
                                          : sdist["url"].text;
            download(place + (digest.empty() ? "" : "#sha256=" + digest), folder);
            return true;
        }
    }
    return false;
}

bool Installer::download_sdist(const std::string& requirement, const std::string& folder) const {
    if (is_uv()) {
        return download_with_uv(requirement, folder);
    }
    Strings argv = helper("find");
    extend(argv, {requirement, folder});
    const os::Finished finished = run_(argv, true);
    if (finished.status != 0 && finished.status != status_without_sdist) {
        throw tool_failure("cannot fetch " + text::quoted(requirement) + ":", finished);
    }
    return finished.status == 0;
}

std::string Installer::settings_digest() {
    const os::Environment variables = os::current_environment();
    Strings fields;
    for (const auto& [name, value] : variables) {
        if ((name.starts_with("PIP_") || name.starts_with("UV_")) && !name.ends_with("_DIR")) {
            extend(fields, {name, value});
        }
    }
    const std::string home = os::value_in(variables, "HOME");
    const std::string named = os::value_in(variables, "XDG_CONFIG_HOME");
    for (const std::string& folder :
         {named.empty() ? home + "/.config" : named, std::string("/etc")}) {
        for (const char* const file : {"pip.conf", "pip/pip.conf", "uv/uv.toml"}) {
            fields.push_back(os::read_regular_file(path::join(folder, file)));
        }
    }
    for (const std::string& file :
         {home + "/.pip/pip.conf", os::value_in(variables, "PIP_CONFIG_FILE"),
          os::value_in(variables, "UV_CONFIG_FILE")}) {
        fields.push_back(os::read_regular_file(file));
    }
    return store::digest_of_fields(fields);
}

}  // namespace pyext::sources
