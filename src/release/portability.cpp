#include "release/portability.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/elf.hpp"
#include "os/elf_sections.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "release/bundling.hpp"
#include "release/wheel.hpp"

namespace pyext::release {
namespace {

bool has_debug_information(const std::string& file) {
    const std::string bytes = os::read_file(file);
    return std::ranges::count(os::elf_sections(bytes), ".debug_info", &os::ElfSection::name) != 0;
}

void split_debug_files(const UnpackedWheel& wheel, const std::string& folder,
                       const Target& target) {
    const std::string objcopy = target.tools->find_program("objcopy");
    for (const archive::ZipMember& binary : wheel.binaries()) {
        if (elf_machine(binary.file) != target.architecture().elf_machine ||
            !has_debug_information(binary.file)) {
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
        extend(arguments, {"--exclude", name});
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
        const Error refusal(ErrorKind::exec,
                            "auditwheel refuses the wheel: " +
                                text::printable(lines.empty() ? "it has made none" : lines.back()));
        throw !target.tools->libraries.empty() && text::contains(finished.output, "too-recent")
            ? refusal.with_hint(
                  "manylinux leaves a few libraries to the system, such as zlib; "
                  "name an older version of that one in `libraries`")
            : refusal;
    }
    return path::join(folder, made.front());
}

/// Whether `entry`, in the RPATH of `member`, stays in the folder where wheels are installed.
bool stays_in_wheel(const std::string& entry, const std::string& member) {
    const std::string spelled = text::replace(entry, "${ORIGIN}", "$ORIGIN");
    const auto [origin, rest, has_rest] = text::partition(spelled, "/");
    const std::string installed = check::installed_name(member);
    const std::string place = path::normalize(
        path::join(".", path::dirname(installed.empty() ? member : installed), rest));
    return origin == "$ORIGIN" && place != ".." && !place.starts_with("../") &&
           !path::is_absolute(place);
}

/// Whether that has changed the file.
bool trim_rpath(const archive::ZipMember& binary, const KeptEnvironment& tools) {
    const auto requests = os::read_loader_requests(binary.file);
    if (!requests || (!requests->rpath && !requests->runpath)) {
        return false;
    }
    Strings entries = text::split(requests->runpath.value_or(requests->rpath.value_or("")), ":");
    if (std::erase_if(
            entries, [&](const auto& entry) { return !stays_in_wheel(entry, binary.name); }) == 0) {
        return false;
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
    return true;
}

/// The wheel for auditwheel, in `folder` if it is not the backend's own, which other steps may be
/// reading.
std::string prepare_for_auditwheel(const UnpackedWheel& wheel, const std::string& file,
                                   const std::string& folder, const Workspace& workspace,
                                   const KeptEnvironment& tools, const Target& target) {
    // objcopy can damage a file that patchelf has changed, so it goes first.
    bool is_changed = !workspace.options.debug_files.empty();
    if (is_changed) {
        split_debug_files(wheel, path::join(folder, "debug"), target);
    }
    // auditwheel would follow an RPATH to this machine's library of the same name.
    for (const archive::ZipMember& binary : wheel.binaries()) {
        is_changed = (target.tools->is_fetched() && trim_rpath(binary, tools)) || is_changed;
    }
    if (!is_changed) {
        return file;
    }
    std::string changed = path::join(folder, "prepared", path::basename(file));
    os::make_directories(path::dirname(changed));
    settings::Settings settings = workspace.options.settings;
    settings.compression_level = 0;
    wheel.write(changed, settings);
    return changed;
}

/// The file names of the libraries that auditwheel has copied in.
Strings added_libraries(const UnpackedWheel& before, const UnpackedWheel& after) {
    const auto name_of = [](const archive::ZipMember& each) { return path::basename(each.name); };
    Strings names;
    for (const archive::ZipMember& binary : after.binaries()) {
        if (std::ranges::count(before.binaries(), name_of(binary), name_of) == 0) {
            names.push_back(name_of(binary));
        }
    }
    return names;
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
    const UnpackedWheel original(built.file);
    std::string repaired = built.file;
    if (!WheelName(built.file).is_pure()) {
        BuiltWheel input = built;
        input.file = prepare_for_auditwheel(original, built.file, folder, workspace, tools, target);
        repaired = run_auditwheel(tools, input, target, path::join(folder, "repaired"));
    }
    check_tag(WheelName(repaired), built, target, options);
    UnpackedWheel unpacked(repaired);
    for (const archive::ZipMember& binary : unpacked.binaries()) {
        trim_rpath(binary, tools);
    }
    PortableWheel portable{.debug_folder = path::join(folder, "debug"),
                           .bundled = add_licences(unpacked, added_libraries(original, unpacked),
                                                   built.compiled_in, *target.tools)};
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
