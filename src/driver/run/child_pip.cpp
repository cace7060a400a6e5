#include "driver/run/child_pip.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "driver/run/run.hpp"
#include "driver/stand_in.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/supervise.hpp"
#include "sources/installer_settings.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"
#include "store/digest.hpp"
#include "store/environment_copy.hpp"
#include "store/untrusted_tree.hpp"

namespace pyext::driver {
namespace {

struct PipCommand {
    explicit PipCommand(const Strings& argv)
        : options(argv.begin(), std::ranges::find(argv, "--")) {
        requirements.assign(argv.begin() + std::min(std::ssize(options) + 1, std::ssize(argv)),
                            argv.end());
        const auto named = std::ranges::find(options, "--prefix");
        if (options.end() - named >= 2) {
            prefix = named[1];
            options.erase(named, named + 2);
        }
    }

    Strings options;  ///< Without the prefix.
    Strings requirements;
    std::string prefix;
};

/// Where below `prefix` the build's Python will look, which depends on who has packaged it. pip
/// has written that into a module. Empty if it has not.
std::string site_packages_in(const std::string& prefix) {
    const std::string module =
        os::read_regular_file(path::join(path::dirname(prefix), "site/sitecustomize.py"));
    const auto [before, rest, found] = text::partition(module, "'" + prefix + "/");
    return found ? path::join(prefix, text::partition(rest, "'").before) : "";
}

bool has_constraints(const PipCommand& command, const sources::InstallerSettings& settings) {
    return text::is_among("--build-constraint", command.options) ||
           !settings.pip.list("build-constraint").empty() ||
           (!settings.pip.list("constraint").empty() &&
            !os::get_variable("_PIP_IN_BUILD_IGNORE_CONSTRAINTS"));
}

/// Any other requirement but `wheel` may use setuptools as a library. The stand-in's version must
/// do, since pip holds the backend's own wishes against it.
bool needs_only_stand_in(const PipCommand& command) try {
    std::set<std::string> names;
    for (const std::string& line : command.requirements) {
        const auto wanted = standards::Requirement::parse(line);
        const std::string& name = *names.insert(standards::canonical_name(wanted.name)).first;
        if (name != "wheel" &&
            (name != "setuptools" || !wanted.url.empty() || !wanted.extras.empty() ||
             !wanted.specifier.contains(setuptools_version))) {
            return false;
        }
    }
    return names.contains("setuptools");
} catch (const Error&) {
    return false;  // pip has its own words for that.
}

void install_stand_in(const interpreters::TargetPython& python, const std::string& site) {
    const std::string package = path::dirname(interpreters::find_engine(python));
    for (const archive::ZipMember& member : stand_in_members(package, setuptools_version)) {
        const std::string file = path::join(site, member.name);
        os::make_directories(path::dirname(file));
        os::write_file(file, member.file.empty() ? member.bytes : os::read_file(member.file));
    }
}

/// `note` names a prefix and its state as pip has left it. False if a build has changed it since.
bool copy_earlier_prefix(const std::string& note, const std::string& prefix) {
    const std::string noted = os::read_regular_file(note);
    const auto [state, place, found] = text::partition(noted, "\n");
    const std::string earlier(place);
    if (!os::is_directory(earlier) || os::exists(prefix) ||
        store::environment_state(earlier) != state) {
        return false;
    }
    os::make_directories(prefix);
    store::copy_environment(earlier, prefix);
    // The state says nothing of byte code, and pip has written none.
    store::walk_tree(earlier, [&](const std::string& name, const struct stat&) {
        if (path::basename(name) == "__pycache__") {
            os::remove_tree(path::join(prefix, name));
        }
        return true;
    });
    return true;
}

os::Ending run_pip(const ipc::Record& run, const std::string& python, const Strings& argv) {
    return os::supervise([&]() -> int {
        leave_outer_run(run);
        ::execv(python.c_str(), os::c_array(argv).data());
        throw os::cannot_start(python, errno);
    });
}

}  // namespace

int fill_build_environment(const ipc::Record& run, const settings::Settings& settings,
                           const interpreters::TargetPython& python, Strings argv) {
    PipCommand command(argv);
    const std::string site = site_packages_in(command.prefix);
    const bool stands_in = !site.empty() && interpreters::has_engine(python) &&
                           needs_only_stand_in(command) &&
                           !has_constraints(command, {python, settings, ""});
    if (stands_in) {
        argv.resize(argv.size() - command.requirements.size());
        std::erase_if(command.requirements, [](const std::string& line) {
            return sources::package_named_by(line) == "setuptools";
        });
        extend(argv, command.requirements);
    }
    Strings key = {std::to_string(::getppid()), text::join(command.requirements, "\n"),
                   stands_in ? "with the stand-in" : ""};
    extend(key, command.options);
    const std::string note = path::join(run.folder, "prefix-" + store::digest_of_fields(key));
    if (copy_earlier_prefix(note, command.prefix)) {
        return 0;
    }
    if (!stands_in || !command.requirements.empty()) {
        if (const os::Ending ending = run_pip(run, python.executable, argv); ending.status != 0) {
            return os::pass_on(ending.status);
        }
    }
    if (stands_in) {
        install_stand_in(python, site);
    }
    if (!command.requirements.empty() && os::is_directory(command.prefix)) {
        os::publish_file(note, store::environment_state(command.prefix) + "\n" + command.prefix);
    }
    return 0;
}

}  // namespace pyext::driver
