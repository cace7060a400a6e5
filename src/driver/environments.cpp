#include "driver/environments.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "driver/confined.hpp"
#include "driver/run/run_folder.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "os/steps.hpp"
#include "repair/repaired_build.hpp"
#include "repair/requirements.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sources/project_source.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"
#include "store/digest.hpp"

namespace pyext::driver {
namespace {

constexpr int most_environments_tried = 8;

/// The source of an old numpy or Cython rarely builds on a new Python, and takes long to find out.
/// So such a requirement must come as a wheel, or else loses its bounds.
Strings relaxed_where_needed(const std::string& python, const sources::Installer& installer,
                             Strings requirements, std::set<std::string>& announced) {
    for (std::string& requirement : requirements) {
        const std::string name = repair::capped_provider(requirement);
        const auto is_same = [&](const std::string& other) {
            return standards::canonical_name(standards::Requirement::parse(other).name) == name;
        };
        Strings together;
        std::ranges::copy_if(requirements, std::back_inserter(together), is_same);
        const Strings options = {"--dry-run", "--no-deps", "--only-binary", name};
        if (!name.empty() && installer.install(python, options, together).status != 0 &&
            installer.install(python, options, {name}).status == 0) {
            if (announced.insert(requirement).second) {
                log::write(log::Level::warning,
                           "pyext: " + repair::Applied{"pin", requirement}.message());
            }
            requirement = name;
        }
    }
    return requirements;
}

void install_into(const std::string& python, const sources::Installer& installer,
                  const Strings& requirements) {
    log::info("pyext: installing " + text::printable(text::join(requirements, ", ")));
    const os::Finished finished = installer.install(python, {}, requirements);
    if (finished.status != 0) {
        throw sources::tool_failure("cannot install the build requirements:", finished);
    }
}

/// A confined build cannot write .pyc files, and would compile Cython's modules anew each time.
/// This parses what the project has chosen, so it is confined too. A file that fails stays as it
/// is.
void compile_bytecode(const interpreters::TargetPython& target, const settings::Settings& settings,
                      const std::string& folder) {
    settings::Settings own;
    own.sandbox = settings.sandbox;
    sandbox::Request request =
        sandbox_request(target, own, path::join(folder, sandbox::build_environment_mark));
    request.allow_write = {path::join(folder, "lib")};
    request.has_own_cache = false;
    const sandbox::Sandbox box(std::move(request));
    const Strings argv = {target.executable,
                          "-IS",
                          "-m",
                          "compileall",
                          "-qq",
                          "-x",
                          "site-packages/.*/(tests?|Tests)/",
                          path::join(folder, "lib")};
    static_cast<void>(
        box.run({argv, box.workspace().home()}, {.on_output = [](std::string_view) {}}));
}

/// What an environment depends on besides its requirements. A confined build may have put anything
/// into a requirement's wheel, so no other build shares that.
Strings circumstances(const interpreters::TargetPython& target,
                      const settings::Settings& settings) {
    return {path::real(target.executable), target.version, sources::Installer::settings_digest(),
            settings.sandbox ? "confined" : ""};
}

/// Changes with whatever usually decides a project's requirements.
Strings requirements_source(const std::string& source) {
    if (!os::is_directory(source)) {
        return {os::to_hex(os::sha256_of_file(source))};
    }
    Strings fields = {path::real(source)};
    for (const std::string& name : sources::project_file_names()) {
        const os::FileStatus status = os::status(path::join(source, name));
        extend(fields, {std::to_string(status.size), std::to_string(status.changed_ns)});
    }
    return fields;
}

os::Finished run_tool(const settings::Settings& given, const Strings& argv, bool is_confined) {
    settings::Settings settings = given;
    settings.isolated = false;
    if (is_confined && !settings.sandbox) {
        settings.sandbox = true;
    }
    const os::Steps steps;
    const RunFolder folder(settings);
    const os::TemporaryDirectory scratch;
    const std::string log = path::join(scratch.path(), "log");
    const int status = steps.run([&]() -> int {
        const auto file = os::Descriptor::open(log, O_WRONLY | O_CREAT);
        ::dup2(file.get(), STDOUT_FILENO);
        ::dup2(file.get(), STDERR_FILENO);
        // uv reads its settings in the current folder, which may be the project's.
        if (given.sandbox && ::chdir(scratch.path().c_str()) != 0) {
            throw Error::system("cannot enter", scratch.path());
        }
        folder.become(argv);
    });
    return {status, os::read_regular_file(log)};
}

}  // namespace

sources::Installer installer_for(const interpreters::TargetPython& python,
                                 const settings::Settings& settings) {
    return {python, std::bind_front(run_tool, settings)};
}

os::Environment IsolatedTry::prepare(const std::string& folder) const {
    const std::string file = path::join(folder, "requirements");
    os::write_file(file, text::join(installed, "\n"));
    const std::string programs = path::dirname(python.executable);
    return {{"PYEXT_REQUIREMENTS_FILE", file},
            {"PYEXT_ISOLATED_RESTART", is_restart ? "1" : ""},
            {"PYEXT_PYTHON", python.executable},
            {"PYEXT_ISOLATED", "0"},
            {"PYTHONPATH", ""},
            {"VIRTUAL_ENV", path::dirname(programs)}};
}

int build_isolated(const interpreters::TargetPython& target, const settings::Settings& settings,
                   const std::string& source,
                   const std::function<IsolatedOutcome(const IsolatedTry&)>& attempt) {
    store::KeptFolders kept(settings);
    const sources::Installer installer = installer_for(target, settings);
    const bool may_repair =
        !settings.no_repair &&
        (!os::is_directory(source) || repair::Build::is_allowed(settings, source, {}));
    Strings shared = circumstances(target, settings);
    shared.emplace_back(may_repair ? "repaired" : "");
    const auto key_with = [&](Strings fields) {
        extend(fields, shared);
        return fields;
    };
    Strings project_key = key_with(requirements_source(source));
    project_key.push_back(settings.repair ? "repair" : "");
    const auto records = store::open_cache(settings, store::Warnings::silent);
    const std::string memory = store::digest_of_fields(project_key);

    Strings requirements =
        text::splitlines(records ? records->get(store::RecordKind::requirements, memory) : "");
    std::set<std::string> relaxed;
    const auto fill = [&](const std::string& folder) {
        if (os::capture_output({{target.executable, "-I", "-m", "venv", "--without-pip", folder}})
                .status != 0) {
            throw Error(ErrorKind::exec,
                        "cannot make a venv of " + text::quoted(target.executable));
        }
        os::write_file(path::join(folder, sandbox::build_environment_mark),
                       text::join(requirements, "\n"));
        if (!requirements.empty()) {
            const std::string python = path::join(folder, "bin/python");
            install_into(python, installer,
                         may_repair ? relaxed_where_needed(python, installer, requirements, relaxed)
                                    : requirements);
            if (settings.sandbox) {
                compile_bytecode(target, settings, folder);
            }
        }
    };
    for (int round = 0; round < most_environments_tried; ++round) {
        const std::string folder =
            kept.lend(store::Bucket::environments, key_with(requirements), fill);
        if (records && round > 0) {
            records->put(store::RecordKind::requirements, memory, text::join(requirements, "\n"));
        }
        // It is not identified again: a requirement could have replaced the executable.
        IsolatedOutcome outcome =
            attempt({{path::join(folder, "bin/python"), target.version}, requirements, round > 0});
        Strings& wanted = outcome.requirements;
        std::erase(wanted, "");
        std::ranges::sort(wanted);
        wanted.erase(std::ranges::unique(wanted).begin(), wanted.end());
        if (outcome.status == 0 || wanted == requirements) {
            return outcome.status;
        }
        requirements = std::move(wanted);
    }
    throw Error(ErrorKind::exec, "the build keeps asking for further requirements");
}

}  // namespace pyext::driver
