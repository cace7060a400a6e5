#include "release/cross.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/preload.hpp"
#include "ipc/variables.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "release/distributions.hpp"
#include "release/wheel.hpp"
#include "toolchain/shell.hpp"

namespace pyext::release {
namespace {

constexpr unsigned script_mode = 0755;
constexpr std::string_view cross_library = "libpyext_cross.so";
constexpr const char* native_files_list = "pyext-native-files";
constexpr const char* cross_module = "_sysconfigdata_pyext";

std::optional<std::string> find_qemu(const Architecture& architecture) {
    const std::string name = fmt::format("qemu-{}", architecture.name);
    const auto found = os::find_program(name + "-static");
    return found ? found : os::find_program(name);
}

/// What the target's programs find at the top of the file system.
std::string root_for(const Target& target) {
    if (target.tools->is_fetched()) {
        return target.tools->sysroot();
    }
    return path::dirname(path::dirname(path::real(target.tools->find_file("libc.so.6"))));
}

/// `bin/emulate` runs any program. `bin/python3` is the target's Python, and can be the base of a
/// venv: qemu tells it the name by which it was started.
void write_launchers(const std::string& folder, const Target& target, const Strings& qemu) {
    Strings quoted;
    std::ranges::transform(qemu, std::back_inserter(quoted), toolchain::shell_quoted);
    const std::string start = "#!/bin/sh\nunset LD_PRELOAD\nexec " + text::join(quoted, " ");
    const std::string& prefix = target.foreign_prefix;
    const std::string libraries =
        text::join(target.tools->library_folders(), ":") + ":" + path::join(prefix, "lib");
    os::make_directories(path::join(folder, "bin"));
    os::write_file(path::join(folder, "bin/emulate"),
                   fmt::format("{} -E {} \"$@\"\n", start,
                               toolchain::shell_quoted("LD_LIBRARY_PATH=" + libraries)),
                   script_mode);
    os::write_file(path::join(folder, "bin/python3"),
                   fmt::format("{} -0 \"$0\" {} \"$@\"\n", start,
                               toolchain::shell_quoted(path::join(prefix, "bin/python3"))),
                   script_mode);
    make_link(path::join(prefix, "lib"), path::join(folder, "lib"));
    make_link(path::join(prefix, "include"), path::join(folder, "include"));
}

/// `sysconfig` imports this module for its variables.
void describe_target(const std::string& site, const Target& target) {
    const std::string library =
        path::join(target.foreign_prefix, "lib", "python" + target.python.version);
    const Strings names = os::list_names(library);
    const auto data = std::ranges::find_if(names, [](const std::string& name) {
        return name.starts_with("_sysconfigdata_") && name.ends_with("-linux-gnu.py");
    });
    if (data == names.end()) {
        throw Error(ErrorKind::file, text::quoted(library) + " has no _sysconfigdata module");
    }
    os::write_file(path::join(site, std::string(cross_module) + ".py"),
                   os::read_file(path::join(library, *data)) + "\n" +
                       os::read_file(release_script("cross_paths.py")));
}

/// All but what must run on this machine: Python's modules, programs and shared libraries.
Strings replaceable_files(const Distribution& package, const std::string& site) {
    Strings names = package.files;
    std::erase_if(names, [&](const std::string& name) {
        const std::string file = path::join(site, name);
        return text::is_among(path::extension(name), {".py", ".pyc"}) || !os::is_file(file) ||
               elf_machine(file).has_value();
    });
    return names;
}

Strings foreign_options(const sources::Installer& installer, const Target& target,
                        const std::string& folder) {
    const std::string_view machine = target.architecture().name;
    Strings options = {"--no-deps", "--only-binary", ":all:", "--target", folder};
    if (installer.indexes().is_uv) {
        extend(options, {"--python-platform", fmt::format("{}-manylinux_2_28", machine)});
        return options;
    }
    extend(options, {"--prefix=", "--platform", fmt::format("manylinux2014_{}", machine)});
    constexpr int oldest_glibc = 17;
    constexpr int newest_glibc = 28;
    for (int minor = oldest_glibc; minor <= newest_glibc; ++minor) {
        extend(options, {"--platform", fmt::format("manylinux_2_{}_{}", minor, machine)});
    }
    return options;
}

/// Installs the target's wheel of `package` into `folder`. False if the indexes have none.
bool install_foreign(const Distribution& package, const std::string& folder,
                     const std::string& venv, const driver::BuildRequest& request,
                     const Target& target) {
    const std::string pin = package.name + "==" + package.version;
    log::info(fmt::format("pyext: installing the files of {} for {}", text::printable(pin),
                          target.architecture().name));
    const auto installer = driver::installer_for(target.python, request.settings, request.source);
    const Strings options = foreign_options(installer, target, folder);
    if (installer.install(path::join(venv, "bin/python"), options, {pin}).status != 0) {
        installer.check_indexes({pin});
    }
    return !distributions_in(folder).empty();
}

/// A package such as numpy must run here, but its headers and static libraries must be the
/// target's.
void take_foreign_files(const std::string& venv, const driver::BuildRequest& request,
                        const Target& target) {
    const std::string site = site_packages_of(venv, target.python.version);
    Strings still_native;
    for (const Distribution& package : distributions_in(site)) {
        const Strings native =
            package.is_for_any_platform ? Strings() : replaceable_files(package, site);
        const os::TemporaryDirectory foreign;
        if (native.empty() || !install_foreign(package, foreign.path(), venv, request, target)) {
            extend(still_native, native);
            continue;
        }
        for (const std::string& name : native) {
            os::remove_tree(path::join(site, name));
        }
        for (const std::string& name :
             replaceable_files(distributions_in(foreign.path()).front(), foreign.path())) {
            const std::string file = path::join(foreign.path(), name);
            os::make_directories(path::dirname(path::join(site, name)));
            os::publish_file(path::join(site, name), os::read_file(file), os::status(file).mode);
        }
    }
    os::write_file(path::join(venv, native_files_list), text::join(still_native, "\n"));
}

}  // namespace

void prepare_foreign_python(Target& target, const Options& options, Conda& conda) {
    const std::string& version = target.python.version;
    target.foreign_prefix = fetch_python(version, target.architecture(), *options.policy, conda);
    target.headers = path::join(target.foreign_prefix, "include", "python" + version);
    target.runner.version = version;
    const auto qemu = find_qemu(target.architecture());
    if (!qemu) {
        return;
    }
    const Strings command = {path::absolute(*qemu), "-L", root_for(target)};
    Strings key = {"launchers", target.foreign_prefix, target.tools->libraries};
    extend(key, command);
    const std::string folder =
        conda.keep(key, [&](const std::string& place) { write_launchers(place, target, command); });
    target.emulator = path::join(folder, "bin/emulate");
    target.runner.executable = path::join(folder, "bin/python3");
}

bool is_for_this_machine_only(const std::string& file, const std::string& venv,
                              const Target& target) {
    const std::string site = site_packages_of(venv, target.python.version);
    return target.is_cross() &&
           text::is_among(
               path::relative(file, site),
               text::splitlines(os::read_regular_file(path::join(venv, native_files_list))));
}

void make_cross(driver::BuildRequest& request, const Target& target, const std::string& unrun) {
    const std::string machine(target.architecture().name);
    os::Environment& variables = request.variables;
    variables["_PYTHON_HOST_PLATFORM"] = "linux-" + machine;
    variables["_PYTHON_SYSCONFIGDATA_NAME"] = cross_module;
    variables[ipc::machine_variable] = machine;
    variables[ipc::emulator_variable] = target.emulator;
    if (target.emulator.empty()) {
        os::write_file(
            variables[ipc::emulator_variable] = unrun + ".sh",
            "#!/bin/sh\necho \"$1\" >>" + toolchain::shell_quoted(unrun) + "\nexit 126\n",
            script_mode);
    }
    variables["LD_PRELOAD"] = os::get_variable("LD_PRELOAD").value_or("");
    driver::add_preload(variables, interpreters::find_package(), cross_library,
                        path::dirname(unrun), os::own_executable());
    request.environment_change = {.key = "cross 2 " + target.foreign_prefix,
                                  .apply = [base = request, &target](const std::string& venv) {
                                      take_foreign_files(venv, base, target);
                                      describe_target(site_packages_of(venv, target.python.version),
                                                      target);
                                  }};
}

}  // namespace pyext::release
