#include "release/portability.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/elf.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "release/wheel.hpp"

namespace pyext::release {
namespace {

/// Before auditwheel, since objcopy can damage a file that patchelf has changed.
void split_debug_files(const std::string& wheel, const std::string& folder, const Target& target,
                       settings::Settings settings) {
    const UnpackedWheel unpacked(wheel);
    const std::string objcopy = target.tools->find_program("objcopy");
    for (const archive::ZipMember& binary : unpacked.binaries()) {
        if (elf_machine(binary.file) != target.architecture().elf_machine) {
            continue;
        }
        const std::string action =
            "cannot split the debug information of " + text::quoted(binary.name);
        const std::string debug = path::join(folder, binary.name + ".debug");
        os::make_directories(path::dirname(debug));
        run_or_throw(action, {{objcopy, "--only-keep-debug", binary.file, debug}});
        run_or_throw(action,
                     {{objcopy, "--strip-debug", "--add-gnu-debuglink=" + debug, binary.file}});
    }
    settings.compression_level = 0;
    unpacked.write(wheel, settings);
}

std::string run_auditwheel(const KeptEnvironment& tools, const BuiltWheel& built,
                           const Target& target, const std::string& folder) {
    Strings arguments = {"repair", "--plat", "auto", "-z", "0", "-w", folder};
    Strings folders = target.tools->library_folders();
    extend(folders, built.library_folders);
    if (target.tools->is_fetched()) {
        extend(arguments, {"--ldpaths", text::join(folders, ":")});
    }
    for (const std::string& name : built.package_libraries) {
        // A link may have named `libx.so`, which leads to `libx.so.1.2`, whose name is `libx.so.1`.
        extend(arguments, {"--exclude", std::string(text::partition(name, ".so").before) + ".so*"});
    }
    arguments.push_back(built.file);
    os::Launch launch = tools.module("auditwheel", arguments);
    (*launch.environment)["AUDITWHEEL_LD_LIBRARY_PATH"] = text::join(folders, ":");
    os::Finished finished = run_program(launch);
    // It tells glibc from musl by what a module is linked to, and a small one may need neither.
    if (text::contains(finished.output, "InvalidLibcError")) {
        *std::ranges::find(launch.argv, "auto") =
            fmt::format("manylinux_2_17_{}", target.architecture().name);
        finished = run_program(launch);
    }
    const Strings made = os::list_names(folder);
    if (finished.status != 0 || made.size() != 1) {
        // It explains a refusal in its last line, after a traceback or its usage.
        const Strings lines = text::splitlines(text::strip(finished.output));
        throw Error(ErrorKind::exec,
                    "auditwheel refuses the wheel: " +
                        text::printable(lines.empty() ? "it has made none" : lines.back()));
    }
    return path::join(folder, made.front());
}

/// Whether `entry`, in the RPATH of `member`, stays in the folder where wheels are installed.
bool stays_in_wheel(const std::string& entry, const std::string& member) {
    const std::string spelled = text::replace(entry, "${ORIGIN}", "$ORIGIN");
    const auto [origin, rest, has_rest] = text::partition(spelled, "/");
    const std::string place = path::normalize(path::join(".", path::dirname(member), rest));
    return origin == "$ORIGIN" && place != ".." && !place.starts_with("../") &&
           !path::is_absolute(place);
}

void trim_rpath(const archive::ZipMember& binary, const KeptEnvironment& tools) {
    const auto requests = os::read_loader_requests(binary.file);
    if (!requests || (!requests->rpath && !requests->runpath)) {
        return;
    }
    Strings entries = text::split(requests->runpath.value_or(requests->rpath.value_or("")), ":");
    if (std::erase_if(
            entries, [&](const auto& entry) { return !stays_in_wheel(entry, binary.name); }) == 0) {
        return;
    }
    const std::string action = "cannot change the RPATH of " + text::quoted(binary.name);
    const std::string patchelf = path::join(tools.folder(), "bin/patchelf");
    // Only setting it overwrites the old text.
    Strings argv = {patchelf, "--set-rpath", text::join(entries, ":"), binary.file};
    if (!requests->runpath) {
        argv.insert(argv.begin() + 1, "--force-rpath");
    }
    run_or_throw(action, {argv});
    if (entries.empty()) {
        run_or_throw(action, {{patchelf, "--remove-rpath", binary.file}});
    }
}

void check_tag(const WheelName& name, const BuiltWheel& built, const Target& target,
               const Options& options) {
    if (name.is_pure() || options.policy->is_met_by(name.platforms) ||
        (!target.tools->is_fetched() && !options.is_policy_named)) {
        return;
    }
    std::string problem = fmt::format("the wheel earns {}, not manylinux_{}",
                                      name.widest_platform(), options.policy->name);
    if (!built.sharing_cxx.empty()) {
        problem += ": " + text::printable(built.sharing_cxx) +
                   " exchanges C++ objects with another library, so it keeps the shared libstdc++";
        if (!options.is_policy_named) {
            log::warning(problem);
            return;
        }
    }
    throw Error(ErrorKind::platform, problem)
        .with_hint(!built.sharing_cxx.empty() ? "leave out --manylinux, or set CC to an older GCC"
                   : target.tools->is_fetched()
                       ? "a ready-made binary or one of the libraries needs a newer system"
                       : "unset CC, and pyext fetches a compiler with that glibc");
}

}  // namespace

Strings tool_requirements() {
    return {"abi3audit~=0.0.26", "auditwheel~=6.8", "installer>=0.7,<2", "patchelf~=0.19",
            "twine~=7.0"};
}

PortableWheel make_portable(const Workspace& workspace, const KeptEnvironment& tools,
                            const BuiltWheel& built, const Target& target) {
    const Options& options = workspace.options;
    const std::string folder = path::join(workspace.scratch, os::random_name());
    PortableWheel portable;
    std::string repaired = built.file;
    if (!WheelName(built.file).is_pure()) {
        BuiltWheel input = built;
        if (!options.debug_files.empty()) {
            // Other steps may be reading the backend's own file.
            input.file = path::join(folder, "split", path::basename(built.file));
            os::make_directories(path::dirname(input.file));
            os::write_file(input.file, os::read_file(built.file));
            portable.debug_folder = path::join(folder, "debug");
            split_debug_files(input.file, portable.debug_folder, target, options.settings);
        }
        repaired = run_auditwheel(tools, input, target, path::join(folder, "repaired"));
    }
    check_tag(WheelName(repaired), built, target, options);
    const UnpackedWheel unpacked(repaired);
    for (const archive::ZipMember& binary : unpacked.binaries()) {
        trim_rpath(binary, tools);
    }
    os::make_directories(folder);
    portable.file = path::join(folder, path::basename(repaired));
    unpacked.write(portable.file, options.settings);
    return portable;
}

void check_with_twine(const KeptEnvironment& tools, const Strings& archives) {
    Strings arguments = {"--no-color", "check"};
    for (const std::string& file : archives) {
        arguments.push_back(file);
    }
    os::Launch launch = tools.module("twine", arguments);
    (*launch.environment)["COLUMNS"] = "1000";
    os::Finished finished = run_program(launch);
    for (const std::string& file : archives) {
        finished.output = text::replace(finished.output, path::dirname(file) + "/", "");
    }
    if (finished.status != 0) {
        Strings lines;
        for (const std::string& line : text::splitlines(finished.output)) {
            lines.emplace_back(text::rstrip(line));
        }
        throw sources::tool_failure("twine check refuses the release:",
                                    {finished.status, text::join(lines, "\n")});
    }
}

void check_stable_abi(const KeptEnvironment& tools, const std::string& wheel) {
    os::Launch launch = tools.module("abi3audit", {"--verbose", path::basename(wheel)});
    launch.directory = path::dirname(wheel);
    run_or_throw("abi3audit refuses the wheel", launch);
}

}  // namespace pyext::release
