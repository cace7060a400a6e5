#include "release/builds.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "archive/archive_reader.hpp"
#include "archive/reproducible.hpp"
#include "os/elf.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "release/bundling.hpp"
#include "release/cross.hpp"
#include "release/cxx_runtime.hpp"
#include "release/linkage.hpp"
#include "release/refusals.hpp"
#include "repair/verdict.hpp"
#include "standards/version.hpp"

namespace pyext::release {
namespace {

std::string read_pkg_info(const std::string& sdist) {
    archive::ArchiveReader reader(sdist);
    while (const auto member = reader.next()) {
        if (text::partition(member->name, "/").after == "PKG-INFO") {
            const os::TemporaryDirectory scratch;
            const std::string file = path::join(scratch.path(), "PKG-INFO");
            reader.extract(*member, os::Descriptor::open(file, O_WRONLY | O_CREAT));
            return os::read_file(file);
        }
    }
    throw Error(ErrorKind::file, text::quoted(path::basename(sdist)) + " has no PKG-INFO");
}

/// One call of the driver, with a folder of its own that lasts as long as the workspace.
class ReleaseBuild {
public:
    ReleaseBuild(const Workspace& workspace, const Target& target, const std::string& source,
                 const std::string& kind)
        : target_(target), folder_(path::join(workspace.scratch, os::random_name())) {
        os::make_directories(folder_);
        // The private copy goes there too, so all that is the build's own is in one place.
        os::set_variable("TMPDIR", folder_);
        request = {.source = source,
                   .goal = {.kind = ipc::Goal::Kind::archives,
                            .words = {kind},
                            .config_settings = workspace.options.config_settings,
                            .output = folder_,
                            .checks_requirements = true},
                   .python = target.python,
                   .settings = workspace.options.settings,
                   .variables = target.tools->variables,
                   .slots = workspace.slots,
                   .wants_inputs = true};
        if (target.tools->is_fetched()) {
            request.settings.launcher.reset();  // It would hide what the compiler reads.
        }
        // The driver puts the build's environment before this process's own folders.
        if (!target.tools->programs.empty()) {
            request.variables.erase("PATH");
            os::set_variable("PATH",
                             target.tools->programs + ":" +
                                 os::get_variable("PATH").value_or(os::default_search_path));
        }
        // Neither the clock nor the order of a set may reach an archive.
        for (const auto& [name, value] :
             {std::pair{"SOURCE_DATE_EPOCH", std::to_string(archive::earliest_archive_time)},
              {"PYTHONHASHSEED", "0"}}) {
            if (os::get_variable(name).value_or("").empty()) {
                request.variables[name] = value;
            }
        }
        if (target.is_cross()) {
            make_cross(request, target, unrun_list());
        }
    }

    /// Throws if a probe's answer is worthless. That may be why the build has failed, too.
    [[nodiscard]] driver::BuildResult run() const {
        driver::BuildResult result = driver::build(request);
        if (const Strings unrun = text::splitlines(os::read_regular_file(unrun_list()));
            !unrun.empty()) {
            throw Error(ErrorKind::exec,
                        fmt::format("the build runs {}, a program for {}, and there is no qemu",
                                    text::quoted(path::basename(unrun.front())),
                                    target_.architecture().name))
                .with_hint("install qemu-user-static");
        }
        return result;
    }

    [[nodiscard]] const std::string& folder() const { return folder_; }

    driver::BuildRequest request;

private:
    [[nodiscard]] std::string unrun_list() const { return path::join(folder_, "unrun"); }

    const Target& target_;
    std::string folder_;
};

/// A script that looks for its sources declares fewer extensions if the sdist lacks some. It may
/// also mean to, for this target or outside `sdist`; a build of the checkout tells.
void check_extensions(const Workspace& workspace, const WheelOrder& order, const Inputs& inputs) {
    if (std::ranges::includes(inputs.extensions, order.sdist.extensions)) {
        return;
    }
    log::info(
        "pyext: the script declares fewer extensions than for the sdist; trying the checkout");
    ReleaseBuild build(workspace, order.target, workspace.options.project, "wheel");
    Strings lost;
    std::ranges::set_difference(Inputs(build.run().journal).extensions, inputs.extensions,
                                std::back_inserter(lost));
    if (!lost.empty()) {
        throw Error(ErrorKind::file, "the checkout builds " +
                                         text::printable(text::join(lost, ", ")) +
                                         ", but the sdist does not")
            .with_hint("the script looks for a file that the sdist lacks; see MANIFEST.in");
    }
}

BuiltWheel examine_wheel(const std::string& file, const Refusals& refusals) {
    const Target& target = refusals.target;
    const UnpackedWheel unpacked(file);
    refusals.check_contents(file, unpacked);
    const LinkedLibraries libraries = linked_libraries(refusals.inputs);
    if (target.tools->is_fetched()) {
        check_against_old_glibc(unpacked, libraries, target, *refusals.workspace.options.policy);
    }
    BuiltWheel wheel{.file = file,
                     .package_libraries = libraries_of_requirements(unpacked, libraries, target),
                     .compiled_in = packages_compiled_in(refusals.inputs, *target.tools)};
    for (const std::string& library : libraries.others) {
        if (!text::is_among(path::dirname(library), wheel.library_folders)) {
            wheel.library_folders.push_back(path::dirname(library));
        }
    }
    return wheel;
}

BuiltWheel attempt_wheel(const Workspace& workspace, const WheelOrder& order,
                         bool has_private_runtime) {
    ReleaseBuild build(workspace, order.target, order.sdist.file, "wheel");
    build.request.variables[ipc::cython_python_variable] = order.first_python;
    build.request.settings.compression_level = 0;  // It is written again.
    if (has_private_runtime) {
        build.request.variables["LDFLAGS"] += " " + std::string(private_runtime_flags);
    }
    const driver::BuildResult result = build.run();
    const Inputs inputs(result.journal);
    const Refusals refusals{workspace, order.sdist, order.target, inputs};
    refusals.check_commands(build.folder());
    if (result.ending.status != 0) {
        Strings closing = result.closing;
        // This machine's packages would not help.
        std::erase_if(closing, [&](const std::string& line) {
            return order.target.tools->is_fetched() && text::contains(line, " (Debian), ");
        });
        repair::say_closing(closing);
        refusals.check_sdist_after_failure(os::read_regular_file(order.log));
        throw refusals.failed_build(os::read_regular_file(order.log));
    }
    refusals.check_finished_build(result.journal);
    check_extensions(workspace, order, inputs);
    BuiltWheel wheel = examine_wheel(result.archives.at(0), refusals);
    wheel.has_private_runtime = has_private_runtime;
    return wheel;
}

}  // namespace

Sdist::Sdist(const Strings& built, const Target& target)
    : file(built.at(0)),
      extensions(built.begin() + 1, built.end()),
      built_for(target.label()),
      fields(standards::parse_core_metadata(read_pkg_info(file))) {
    const auto version = standards::Version::try_parse(field("version"));
    if (!version || version->public_part() == standards::Version::parse("0")) {
        throw Error(ErrorKind::setup, "the project's version is " + text::quoted(field("version")))
            .with_hint("give it a version; one that comes from Git needs a checkout with its tags");
    }
}

std::string Sdist::field(std::string_view attribute) const {
    const auto found = fields.find(attribute);
    return found == fields.end() ? "" : text::join(found->second, ", ");
}

Strings BuiltWheel::fields() const {
    return {file,
            has_private_runtime ? "1" : "",
            sharing_cxx,
            text::join(library_folders, "\n"),
            text::join(package_libraries, "\n"),
            text::join(compiled_in, "\n")};
}

BuiltWheel BuiltWheel::from(const Strings& fields) {
    auto next = fields.begin();
    return {*next++,
            !(next++)->empty(),
            *next++,
            text::splitlines(*next++),
            text::splitlines(*next++),
            text::splitlines(*next)};
}

Strings build_sdist(const Workspace& workspace, const Target& target) {
    const driver::BuildResult result =
        ReleaseBuild(workspace, target, workspace.options.project, "sdist").run();
    if (result.ending.status != 0) {
        throw Error(ErrorKind::exec, "the sdist cannot be built");
    }
    Strings built = {result.archives.at(0)};
    std::ranges::copy(Inputs(result.journal).extensions, std::back_inserter(built));
    return built;
}

BuiltWheel build_wheel(const Workspace& workspace, const WheelOrder& order) {
    const Options& options = workspace.options;
    const Toolchain& tools = *order.target.tools;
    BuiltWheel wheel = attempt_wheel(workspace, order,
                                     options.cxx_runtime == CxxRuntime::private_copy ||
                                         order.follows_private_runtime(false).value_or(false));
    if (wheel.has_private_runtime) {
        return wheel;
    }
    // A wheel must not depend on whether its build has started before the first one's ended.
    if (!order.follows_private_runtime(true).value_or(false)) {
        const UnpackedWheel unpacked(wheel.file);
        const bool aims_at_policy = tools.is_fetched() || options.is_policy_named;
        if (!aims_at_policy || !needs_newer_runtime(unpacked, *options.policy)) {
            return wheel;
        }
        wheel.sharing_cxx = options.cxx_runtime == CxxRuntime::shared
                                ? unpacked.binaries().front().name
                                : binary_sharing_cxx(unpacked, tools);
        if (!wheel.sharing_cxx.empty()) {
            return wheel;
        }
    }
    log::info(fmt::format("pyext: linking again with a private C++ runtime, for manylinux_{}",
                          options.policy->name));
    return attempt_wheel(workspace, order, true);
}

}  // namespace pyext::release
