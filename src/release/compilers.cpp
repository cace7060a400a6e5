#include "release/compilers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "release/bundling.hpp"
#include "toolchain/shell.hpp"

namespace pyext::release {
namespace {

constexpr std::string_view gcc_version = "14.3.0";
/// What CPython's own flags come to in the manylinux images, without `-g` and the warnings.
constexpr std::string_view release_flags = "-pthread -fno-strict-overflow -DNDEBUG -O3";

std::string users_variable(const std::string& name) { return os::get_variable(name).value_or(""); }

std::string joined_flags(Strings pieces) {
    std::erase(pieces, "");
    return text::join(pieces, " ");
}

std::string conda_triple(const Architecture& architecture) {
    return fmt::format("{}-conda-linux-gnu", architecture.name);
}

std::string gcc_folder(const std::string& prefix, const Architecture& architecture) {
    return path::join(prefix, "lib/gcc", conda_triple(architecture), gcc_version);
}

std::string ask_compiler(const std::string& compiler, const std::string& question) {
    Strings argv = toolchain::shell_words(compiler).value_or(text::split(compiler));
    argv.push_back(question);
    const std::string answer =
        run_or_throw("cannot run the compiler " + text::quoted(compiler), {argv});
    return std::string(text::partition(answer, "\n").before);
}

void adapt_gcc(const std::string& prefix, const Architecture& architecture) {
    const std::string triple = conda_triple(architecture);
    const std::string folder = gcc_folder(prefix, architecture);
    // Conda's GCC gives all that it links an RPATH to itself. Only a probe's program needs one.
    const std::string specs = path::join(folder, "specs");
    const std::string given = "%{!static:-rpath " + prefix + "/lib}";
    const std::string wanted =
        architecture.is_native()
            ? "%{!shared:%{!static:-rpath " + text::replace(prefix, " ", "\\ ") + "/lib}}"
            : "";
    os::publish_file(specs, text::replace(os::read_file(specs), given, wanted));

    // Scripts and Makefiles name the tools without a target.
    for (const std::string& name : os::list_names(path::join(prefix, "bin"))) {
        if (name.starts_with(triple + "-")) {
            make_link("../bin/" + name,
                      path::join(prefix, "plain", name.substr(triple.size() + 1)));
        }
    }
    if (!os::exists(path::join(prefix, "plain/cc"))) {
        make_link("gcc", path::join(prefix, "plain/cc"));
    }
    // Their debug information would get into wheels.
    Strings strip = {path::join(prefix, "plain/strip"), "--strip-debug", "-D"};
    for (const std::string& name : os::list_names(folder)) {
        const std::string file = path::join(folder, name);
        if (text::contains(name, "san.") || text::contains(name, "san_")) {
            os::remove_tree(file);
        } else if (text::is_among(name,
                                  {"libstdc++.a", "libstdc++fs.a", "libgcc.a", "libgcc_eh.a"}) ||
                   (name.starts_with("libstdc++.so") && !os::is_symlink(file))) {
            strip.push_back(file);
        }
    }
    run_or_throw("cannot prepare the compiler's libraries", {strip});
    os::remove_tree(path::join(prefix, triple, "sysroot/usr/lib64/locale"));
}

void fetch_gcc(const Options& options, Conda& conda, Toolchain& tools) {
    const Architecture& target = *tools.architecture;
    const std::string_view glibc = options.policy->glibc;
    tools.prefix = conda.install(
        {.subject = fmt::format("GCC {} with glibc {} for {}", gcc_version, glibc, target.name),
         .architecture = &native_architecture(),
         .packages = {fmt::format("gcc_impl_{}=={}", target.conda, gcc_version),
                      fmt::format("gxx_impl_{}=={}", target.conda, gcc_version),
                      fmt::format("sysroot_{}=={}", target.conda, glibc)},
         .glibc = glibc,
         .adapt = [&](const std::string& prefix) { adapt_gcc(prefix, target); }});
    tools.programs = path::join(tools.prefix, "plain");
    os::Environment& variables = tools.variables;
    variables["PATH"] = tools.programs;
    // By name, since setuptools and CMake would split a path at its spaces.
    variables["CC"] = "gcc";
    variables["CXX"] = "g++";
    variables["CPP"] = "gcc -E";
    variables["AR"] = "ar";
    variables["ARFLAGS"] = "rcsD";
    variables["RANLIB"] = "ranlib";
    variables["LDSHARED"] = "gcc -shared";
    variables["LDCXXSHARED"] = "g++ -shared";
    // CMake and meson would let it answer for the compiler, whose reads then go unseen.
    variables["CCACHE_DISABLE"] = "1";
    // Neither pkg-config nor CMake may find this machine's libraries.
    variables["PKG_CONFIG_LIBDIR"] = path::join(tools.sysroot(), "usr/lib64/pkgconfig");
    if (users_variable("CMAKE_TOOLCHAIN_FILE").empty()) {
        variables["CMAKE_TOOLCHAIN_FILE"] = release_script("toolchain.cmake");
    }
}

std::string cxx_beside(const std::string& compiler) {
    for (const auto& [c, cxx] : {std::pair{"clang", "clang++"}, {"gcc", "g++"}}) {
        if (const auto [before, after, found] = text::rpartition(compiler, c);
            found && !text::contains(after, "/")) {
            return fmt::format("{}{}{}", before, cxx, after);
        }
    }
    return "c++";
}

void use_compiler(const std::string& compiler, Toolchain& tools) {
    const auto set = [&](const std::string& name, const std::string& usual) {
        const std::string given = users_variable(name);
        return tools.variables[name] = given.empty() ? usual : given;
    };
    set("LDSHARED", set("CC", compiler) + " -shared");
    set("LDCXXSHARED", set("CXX", cxx_beside(compiler)) + " -shared");
    set("AR", tools.find_program("ar"));
}

void fetch_libraries(const Options& options, Conda& conda, Toolchain& tools) {
    const auto adapt = [](const std::string& prefix) {
        prepare_for_bundling(prefix);
        // A probe's program must find them when it runs, but no module may name the folder.
        os::write_file(
            path::join(prefix, "probes.specs"),
            "*link:\n+ %{!shared:-rpath " + text::replace(prefix, " ", "\\ ") + "/lib}\n");
    };
    tools.libraries = conda.install(
        {.subject = fmt::format("{} for {}", text::printable(text::join(options.libraries, ", ")),
                                tools.architecture->name),
         .architecture = tools.architecture,
         .packages = options.libraries,
         .glibc = options.policy->glibc,
         .adapt = adapt,
         .adaptation = "for bundling"});
    const auto put_first = [&](const std::string& name, const std::string& folder) {
        const std::string given = users_variable(name);
        tools.variables[name] =
            path::join(tools.libraries, folder) + (given.empty() ? "" : ":") + given;
    };
    put_first("C_INCLUDE_PATH", "include");
    put_first("CPLUS_INCLUDE_PATH", "include");
    put_first("LIBRARY_PATH", "lib");
    put_first("PKG_CONFIG_PATH", "lib/pkgconfig");
    tools.variables["PKG_CONFIG_PATH"] += ":" + path::join(tools.libraries, "share/pkgconfig");
    put_first("CMAKE_PREFIX_PATH", "");
    tools.variables["PYEXT_RELEASE_PREFIX"] = tools.libraries;
}

void set_flags(const Options& options, Toolchain& tools) {
    const std::string own =
        joined_flags({std::string(release_flags), options.debug_files.empty() ? "" : "-g"});
    const std::string c_flags = users_variable("CFLAGS");
    tools.variables["CFLAGS"] = joined_flags({own, c_flags});
    tools.variables["CXXFLAGS"] = joined_flags({own, users_variable("CXXFLAGS")});
    Strings link = {users_variable("LDFLAGS")};
    if (!tools.libraries.empty()) {
        const std::string folder = path::join(tools.libraries, "lib");
        link.push_back(toolchain::shell_quoted("-L" + folder));
        link.push_back(toolchain::shell_quoted("-Wl,-rpath-link," + folder));
        if (tools.is_fetched()) {
            link.push_back(
                toolchain::shell_quoted("-specs=" + path::join(tools.libraries, "probes.specs")));
        }
    }
    tools.variables["LDFLAGS"] = joined_flags(link);
    tools.hide_folder(tools.is_fetched() ? path::real(tools.prefix) : "", "/toolchain");
    tools.hide_folder(tools.libraries, "/libraries");
}

/// Empty if conda-forge's is to be used.
std::string compiler_of_this_machine() {
    const std::string named(text::strip(users_variable("CC")));
    return named.empty() && users_variable("AUDITWHEEL_PLAT").starts_with("manylinux") ? "gcc"
                                                                                       : named;
}

}  // namespace

std::string Toolchain::sysroot() const {
    return is_fetched() ? path::join(prefix, conda_triple(*architecture), "sysroot") : "";
}

Strings Toolchain::library_folders() const {
    Strings folders;
    if (!libraries.empty()) {
        folders.push_back(path::join(libraries, "lib"));
    }
    if (is_fetched()) {
        extend(folders, {gcc_folder(prefix, *architecture), path::join(sysroot(), "lib64"),
                         path::join(sysroot(), "usr/lib64")});
        if (architecture->is_native()) {
            folders.push_back(path::join(prefix, "lib"));
        }
    }
    return folders;
}

std::string Toolchain::find_file(const std::string& name) const {
    if (!is_fetched()) {
        return ask_compiler(variables.at("CXX"), "-print-file-name=" + name);
    }
    const std::string own = path::join(gcc_folder(prefix, *architecture), name);
    return os::exists(own) ? own : path::join(sysroot(), "lib64", name);
}

void Toolchain::hide_folder(const std::string& folder, const std::string& alias) {
    const std::string flag = "-ffile-prefix-map=" + folder + "=" + alias;
    // Compilers disagree on which `=` is the separator.
    if (!folder.empty() && !text::contains(folder, "=")) {
        for (const char* const name : {"CFLAGS", "CXXFLAGS"}) {
            variables[name] = joined_flags({toolchain::shell_quoted(flag), variables[name]});
        }
    }
}

std::string Toolchain::find_program(const std::string& name) const {
    return is_fetched() ? path::join(programs, name)
                        : ask_compiler(variables.at("CC"), "-print-prog-name=" + name);
}

std::vector<Toolchain> prepare_toolchains(const Options& options, Conda& conda) {
    const std::string compiler = compiler_of_this_machine();
    const std::string machine = compiler.empty() ? "" : ask_compiler(compiler, "-dumpmachine");
    const auto is_its_target = [&](const Architecture* architecture) {
        return text::partition(machine, "-").before == architecture->name;
    };
    if (!compiler.empty() && !is_its_target(&native_architecture()) &&
        std::ranges::none_of(options.architectures, is_its_target)) {
        throw Error(ErrorKind::usage, fmt::format("CC compiles for {}, which is not among --arch",
                                                  text::quoted(machine)));
    }
    std::vector<Toolchain> all;
    for (const Architecture* const architecture : options.architectures) {
        Toolchain& tools = all.emplace_back(Toolchain{architecture});
        is_its_target(architecture) ? use_compiler(compiler, tools)
                                    : fetch_gcc(options, conda, tools);
        if (!options.libraries.empty()) {
            fetch_libraries(options, conda, tools);
        }
        set_flags(options, tools);
    }
    return all;
}

}  // namespace pyext::release
