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
#include "project/installed.hpp"
#include "sources/installer_settings.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"
#include "standards/version.hpp"
#include "store/digest.hpp"
#include "store/environment_copy.hpp"
#include "toolchain/shell.hpp"

namespace pyext::driver {
namespace {

using Distributions = std::vector<project::InstalledDistribution>;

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

/// `wheel` and what it needs, as they are installed with pyext; none if one is missing.
Distributions own_wheel_package(const std::string& package) {
    Distributions found =
        project::installed_distributions({path::join(package, "_vendor"), path::dirname(package)});
    std::erase_if(found, [](const project::InstalledDistribution& each) {
        return !text::is_among(each.name, {"wheel", "packaging"}) ||
               !os::is_directory(path::join(path::dirname(each.metadata_path), each.name));
    });
    return found.size() == 2 ? found : Distributions();
}

bool has_constraints(const PipCommand& command, const sources::InstallerSettings& settings) {
    return text::is_among("--build-constraint", command.options) ||
           !settings.pip.list("build-constraint").empty() ||
           (!settings.pip.list("constraint").empty() &&
            !os::get_variable("_PIP_IN_BUILD_IGNORE_CONSTRAINTS"));
}

/// Any other pin of setuptools is met, since pyext takes the place of whichever is installed.
bool asks_for_later_setuptools(const standards::Requirement& requirement) {
    return std::ranges::any_of(requirement.specifier.clauses(), [](const auto& clause) {
        const auto named = standards::Version::try_parse(text::strip(clause.operand(), ".*"));
        const auto own = standards::Version::parse(setuptools_version);
        return !named || (*named >= own && !clause.contains(setuptools_version));
    });
}

/// What `lines` ask for, whatever their markers. Nothing if that is more than setuptools and the
/// `wheel` in `own`.
std::optional<std::set<std::string>> names_provided(const Strings& lines,
                                                    const Distributions& own) try {
    const auto wheel = std::ranges::find(own, "wheel", &project::InstalledDistribution::name);
    std::set<std::string> names;
    for (const std::string& line : lines) {
        const auto wanted = standards::Requirement::parse(line);
        const std::string& name = *names.insert(standards::canonical_name(wanted.name)).first;
        const bool is_met = name == "setuptools" ? !asks_for_later_setuptools(wanted)
                                                 : name == "wheel" && wheel != own.end() &&
                                                       wanted.specifier.contains(wheel->version());
        if (!is_met || !wanted.url.empty() || !wanted.extras.empty()) {
            return std::nullopt;
        }
    }
    return names;
} catch (const Error&) {
    return std::nullopt;  // pip has its own words for that.
}

void copy_package(const project::InstalledDistribution& distribution, const std::string& site) {
    const std::string& metadata = distribution.metadata_path;
    for (const std::string& folder :
         {metadata, path::join(path::dirname(metadata), distribution.name)}) {
        const std::string copy = path::join(site, path::basename(folder));
        os::make_directories(copy);
        store::copy_environment(folder, copy);
    }
}

/// False, with nothing written, if the requirements ask for more than pyext has.
bool provide_requirements(const PipCommand& command, const settings::Settings& settings,
                          const interpreters::TargetPython& python) {
    const std::string site = site_packages_in(command.prefix);
    if (site.empty() || !interpreters::has_engine(python)) {
        return false;
    }
    const std::string package = path::dirname(interpreters::find_engine(python));
    const Distributions own = own_wheel_package(package);
    const auto names = names_provided(command.requirements, own);
    if (!names || !names->contains("setuptools")) {
        return false;
    }
    if (names->contains("wheel")) {
        if (has_constraints(command, {python, settings, ""})) {
            return false;
        }
        std::ranges::for_each(own, [&](const auto& each) { copy_package(each, site); });
        const std::string programs = path::normalize(path::join(site, "../../../bin"));
        os::make_directories(programs);
        os::write_file(
            path::join(programs, "wheel"),
            "#!/bin/sh\nexec " + toolchain::shell_quoted(python.executable) + " -m wheel \"$@\"\n",
            ACCESSPERMS);
    }
    for (const archive::ZipMember& member : stand_in_members(package, setuptools_version)) {
        const std::string file = path::join(site, member.name);
        os::make_directories(path::dirname(file));
        os::write_file(file, member.file.empty() ? member.bytes : os::read_file(member.file));
    }
    return true;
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
    return true;
}

}  // namespace

int fill_build_environment(const ipc::Record& run, const settings::Settings& settings,
                           const interpreters::TargetPython& python, const Strings& argv) {
    const PipCommand command(argv);
    Strings key = {std::to_string(::getppid()), text::join(command.requirements, "\n")};
    extend(key, command.options);
    const std::string note = path::join(run.folder, "prefix-" + store::digest_of_fields(key));
    if (!command.prefix.empty() && (provide_requirements(command, settings, python) ||
                                    copy_earlier_prefix(note, command.prefix))) {
        return 0;
    }
    const os::Ending ending = os::supervise([&]() -> int {
        leave_outer_run(run);
        ::execv(python.executable.c_str(), os::c_array(argv).data());
        throw os::cannot_start(python.executable, errno);
    });
    if (ending.status == 0 && os::is_directory(command.prefix)) {
        os::publish_file(note, store::environment_state(command.prefix) + "\n" + command.prefix);
    }
    return os::pass_on(ending.status);
}

}  // namespace pyext::driver
