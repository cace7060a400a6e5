#include "toolchain/command_lines.hpp"

#include <algorithm>

#include "os/path.hpp"

namespace pyext::toolchain {
namespace {

Strings debug_flag(const ExtraArguments& extra) { return extra.debug ? Strings{"-g"} : Strings{}; }

/// A command as an optional `env NAME=VALUE...` prefix and the program that it starts.
struct PrefixedCommand {
    Strings prefix;
    Strings program;

    explicit PrefixedCommand(const Strings& command) {
        auto start = command.begin();
        if (!command.empty() && path::basename(command.front()) == "env") {
            start = std::find_if(start + 1, command.end(), [](const std::string& word) {
                return word.find('=') == std::string::npos;
            });
        }
        prefix.assign(command.begin(), start);
        program.assign(start, command.end());
    }
};

/// A linker that does not begin with `driver` is taken to be a program of one word.
Strings flags_after_driver(const Strings& linker, const Strings& driver) {
    const bool begins_with_driver =
        driver.size() <= linker.size() && std::equal(driver.begin(), driver.end(), linker.begin());
    const std::size_t skipped =
        begins_with_driver ? driver.size() : std::min<std::size_t>(1, linker.size());
    return {linker.begin() + static_cast<std::ptrdiff_t>(skipped), linker.end()};
}

}  // namespace

Strings preprocessor_options(const std::vector<Macro>& macros, const Strings& include_dirs) {
    Strings options;
    options.reserve(macros.size() + include_dirs.size());
    for (const Macro& macro : macros) {
        if (macro.action == Macro::Action::undefine) {
            options.push_back("-U" + macro.name);
        } else {
            options.push_back("-D" + macro.name + (macro.value ? '=' + *macro.value : ""));
        }
    }
    for (const std::string& folder : include_dirs) {
        options.push_back("-I" + folder);
    }
    return options;
}

Strings common_compile_arguments(const Strings& preprocessor_options, const ExtraArguments& extra) {
    return joined(extra.before, debug_flag(extra), preprocessor_options, Strings{"-c"});
}

Strings compile_command(const Strings& compiler, const Strings& common_arguments,
                        const std::string& source, const std::string& object,
                        const Strings& after) {
    return joined(compiler, common_arguments, Strings{source, "-o", object}, after);
}

Strings preprocess_command(const Strings& preprocessor, const Strings& preprocessor_options,
                           const std::string& source, const std::optional<std::string>& output,
                           const ExtraArguments& extra) {
    // distutils puts these extra arguments before the program itself.
    return joined(extra.before, preprocessor, preprocessor_options,
                  output ? Strings{"-o", *output} : Strings{}, extra.after, Strings{source});
}

Strings runtime_path_options(const std::string& folder, const Variables& python) {
    if (python("GNULD") == "yes") {
        return {"-Wl,--enable-new-dtags", "-Wl,-rpath," + folder};
    }
    return {"-Wl,-R" + folder};
}

Strings needed_runtime_paths(Strings folders, const Variables& python) {
    const std::string libdir = python("LIBDIR").value_or("");
    const auto first = std::find(folders.begin(), folders.end(), libdir);
    if (libdir.starts_with("/usr/lib") && first != folders.end()) {
        folders.erase(first);
    }
    return folders;
}

Strings linker_for(const Linkers& linkers, LinkTarget target, std::string_view language) {
    const bool shared = target == LinkTarget::shared;
    if (language != "c++") {
        return shared ? linkers.linker_so : linkers.linker_exe;
    }
    const Strings& linker = shared ? linkers.linker_so_cxx : linkers.linker_exe_cxx;
    if (linkers.compiler_cxx.empty()) {
        return linker;
    }
    const PrefixedCommand parts(linker);
    return joined(
        parts.prefix, PrefixedCommand(linkers.compiler_cxx).program,
        flags_after_driver(parts.program, PrefixedCommand(linkers.linker_exe_cxx).program));
}

Strings link_command(const Strings& linker, const Strings& inputs, const std::string& output,
                     const ExtraArguments& extra) {
    return joined(linker, extra.before, debug_flag(extra), inputs, Strings{"-o", output},
                  extra.after);
}

Strings archive_command(const Strings& archiver, const std::string& output,
                        const Strings& objects) {
    return joined(archiver, Strings{output}, objects);
}

}  // namespace pyext::toolchain
