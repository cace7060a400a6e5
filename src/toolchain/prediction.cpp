#include "toolchain/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "os/path.hpp"

namespace pyext::toolchain {
namespace {

constexpr std::array<std::string_view, 8> flags_that_record_the_object_path = {
    "-gsplit-dwarf",
    "--coverage",
    "-coverage",
    "-fprofile-",
    "-ftest-coverage",
    "-fauto-profile",
    "-fbranch-probabilities",
    "-frecord-command-line",
};

bool records_the_object_path(const Strings& arguments) {
    return std::any_of(arguments.begin(), arguments.end(), [](const std::string& argument) {
        return std::any_of(flags_that_record_the_object_path.begin(),
                           flags_that_record_the_object_path.end(),
                           [&](std::string_view flag) { return argument.starts_with(flag); });
    });
}

std::optional<std::string> usual_object(const CompilerState& compiler, const Target& target,
                                        const std::string& source) {
    if (!compiler.object_suffixes.contains(path::extension(source))) {
        return std::nullopt;
    }
    return object_path(source, target.build_temp, compiler.object_suffixes);
}

/// Nothing, if a library is named by its path: which file that means is decided at link time.
std::optional<Strings> forecast_library_options(const CompilerState& compiler,
                                                const SearchSettings& own) {
    const SearchSettings& common = compiler.settings;
    Strings options;
    for (const std::string& folder : joined(own.library_dirs, common.library_dirs)) {
        options.push_back("-L" + folder);
    }
    const Strings runtime_paths = joined(own.runtime_library_dirs, common.runtime_library_dirs);
    for (const std::string& folder : needed_runtime_paths(runtime_paths, compiler.python)) {
        options = joined(options, runtime_path_options(folder, compiler.python));
    }
    for (const std::string& library : joined(own.libraries, common.libraries)) {
        if (library.find('/') != std::string::npos) {
            return std::nullopt;
        }
        options.push_back("-l" + library);
    }
    return options;
}

bool uses_cxx_compiler(const CompilerState& compiler, const std::string& source) {
    return compiler.languages.detect({source}) == "c++";
}

const Strings& compiler_for(const CompilerState& compiler, const std::string& source) {
    return uses_cxx_compiler(compiler, source) ? compiler.compiler_so_cxx : compiler.compiler_so;
}

bool sets_optimisation(const Strings& arguments) {
    return std::ranges::any_of(arguments, [](const auto& word) { return word.starts_with("-O"); });
}

}  // namespace

Strings forecast_common_arguments(const CompilerState& compiler, const Target& target) {
    std::vector<Macro> macros = target.settings.macros;
    macros.insert(macros.end(), compiler.settings.macros.begin(), compiler.settings.macros.end());
    const Strings include_dirs =
        joined(target.settings.include_dirs, compiler.settings.include_dirs);
    return common_compile_arguments(preprocessor_options(macros, include_dirs),
                                    {.before = {}, .after = {}, .debug = target.debug});
}

std::vector<Strings> forecast_compiles(const CompilerState& compiler, const Strings& sources,
                                       const Strings& objects, const Strings& common_arguments,
                                       const Strings& after) {
    std::vector<Strings> commands;
    commands.reserve(sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index) {
        commands.push_back(compile_command(compiler_for(compiler, sources[index]), common_arguments,
                                           sources[index], objects.at(index), after));
    }
    return commands;
}

std::optional<std::string> variable_that_dropped_optimisation(const CompilerState& compiler,
                                                              const std::vector<Target>& targets,
                                                              const Variables& environment) {
    if (!sets_optimisation(text::split(compiler.python("CFLAGS").value_or("")))) {
        return std::nullopt;
    }
    for (const Target& target : targets) {
        for (const std::string& source : target.sources) {
            std::string variable = uses_cxx_compiler(compiler, source) ? "CXXFLAGS" : "CFLAGS";
            if (environment(variable) && !sets_optimisation(compiler_for(compiler, source)) &&
                !sets_optimisation(target.compile_arguments)) {
                return variable;
            }
        }
    }
    return std::nullopt;
}

std::vector<Strings> forecast(const CompilerState& compiler, const Target& target) {
    Strings sorted = target.sources;
    std::ranges::sort(sorted);
    Strings sources;
    Strings objects;
    for (const std::string& source : sorted) {
        if (const auto usual = usual_object(compiler, target, source)) {
            const auto moved = target.moved_objects.find(*usual);
            objects.push_back(moved == target.moved_objects.end() ? *usual : moved->second);
            sources.push_back(source);
        }
    }
    std::vector<Strings> commands =
        forecast_compiles(compiler, sources, objects, forecast_common_arguments(compiler, target),
                          target.compile_arguments);

    const auto library_options = forecast_library_options(compiler, target.settings);
    if (target.output && library_options && !objects.empty() && objects.size() == sorted.size()) {
        const std::string language =
            target.language ? *target.language : compiler.languages.detect(sources).value_or("");
        commands.push_back(link_command(
            linker_for(compiler.linkers, LinkTarget::shared, language),
            joined(objects, target.settings.objects, compiler.settings.objects, *library_options),
            *target.output, {.before = {}, .after = target.link_arguments, .debug = target.debug}));
    }
    return commands;
}

std::vector<std::map<std::string, std::string>> private_objects(
    const CompilerState& compiler, const std::vector<Target>& targets) {
    std::vector<std::map<std::string, std::string>> moved(targets.size());
    if (records_the_object_path(compiler.compiler_so) ||
        records_the_object_path(compiler.compiler_so_cxx)) {
        return moved;
    }
    std::unordered_map<std::string, std::size_t> first_user;
    for (std::size_t index = 0; index < targets.size(); ++index) {
        const Target& target = targets[index];
        const bool may_move = !records_the_object_path(target.compile_arguments);
        for (const std::string& source : target.sources) {
            const auto usual = usual_object(compiler, target, source);
            if (!usual || first_user.try_emplace(*usual, index).first->second == index ||
                !may_move) {
                continue;
            }
            // Numbered rather than nested, because a source's `..` would climb out of the folder.
            const std::string folder = fmt::format("shared/{}.{}", index, moved[index].size());
            moved[index].try_emplace(
                *usual, path::join(path::join(target.build_temp, folder), path::basename(*usual)));
        }
    }
    return moved;
}

}  // namespace pyext::toolchain
