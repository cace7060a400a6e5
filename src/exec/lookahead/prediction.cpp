#include "exec/lookahead/prediction.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::exec {
namespace {

/// Nothing, if a library is named by its path: which file that means is decided at link time.
std::optional<Strings> predict_library_options(const toolchain::CompilerState& compiler,
                                               const toolchain::SearchSettings& own) {
    const toolchain::SearchSettings& common = compiler.settings;
    Strings options;
    for (const std::string& folder : toolchain::joined(own.library_dirs, common.library_dirs)) {
        options.push_back("-L" + folder);
    }
    const Strings runtime_paths =
        toolchain::joined(own.runtime_library_dirs, common.runtime_library_dirs);
    for (const std::string& folder :
         toolchain::needed_runtime_paths(runtime_paths, compiler.python)) {
        options =
            toolchain::joined(options, toolchain::runtime_path_options(folder, compiler.python));
    }
    for (const std::string& library : toolchain::joined(own.libraries, common.libraries)) {
        if (library.find('/') != std::string::npos) {
            return std::nullopt;
        }
        options.push_back("-l" + library);
    }
    return options;
}

bool sets_standard(const std::string& word) { return word.starts_with("-std="); }

}  // namespace

Strings predict_common_arguments(const toolchain::CompilerState& compiler,
                                 const toolchain::Target& target) {
    std::vector<toolchain::Macro> macros = target.settings.macros;
    macros.insert(macros.end(), compiler.settings.macros.begin(), compiler.settings.macros.end());
    const Strings include_dirs =
        toolchain::joined(target.settings.include_dirs, compiler.settings.include_dirs);
    return toolchain::common_compile_arguments(
        toolchain::preprocessor_options(macros, include_dirs),
        {.before = {}, .after = {}, .debug = target.debug});
}

std::vector<Strings> predict_compiles(const toolchain::CompilerState& compiler,
                                      const Strings& sources, const Strings& objects,
                                      const Strings& common_arguments, const Strings& after) {
    std::vector<Strings> commands;
    commands.reserve(sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index) {
        commands.push_back(toolchain::compile_command(compiler_for(compiler, sources[index]),
                                                      common_arguments, sources[index],
                                                      objects.at(index), after));
    }
    return commands;
}

std::vector<Strings> predict_commands(const toolchain::CompilerState& compiler,
                                      const toolchain::Target& target) {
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
        predict_compiles(compiler, sources, objects, predict_common_arguments(compiler, target),
                         target.compile_arguments);

    const auto library_options = predict_library_options(compiler, target.settings);
    if (target.output && library_options && !objects.empty() && objects.size() == sorted.size()) {
        const std::string language =
            target.language ? *target.language : compiler.languages.detect(sources).value_or("");
        commands.push_back(toolchain::link_command(
            toolchain::linker_for(compiler.linkers, toolchain::LinkTarget::shared, language),
            toolchain::joined(objects, target.settings.objects, compiler.settings.objects,
                              *library_options),
            *target.output, {.before = {}, .after = target.link_arguments, .debug = target.debug}));
    }
    return commands;
}

std::vector<Strings> predict_ninja_compiles(const toolchain::CompilerState& compiler,
                                            toolchain::Target target, const Strings& model) {
    const Strings program(model.begin(), std::ranges::find(model, "-MMD"));
    if (program.size() == model.size() || compiler.compiler_so.empty()) {
        return {};
    }
    if (sets_standard(model.back()) &&
        std::ranges::none_of(target.compile_arguments, sets_standard)) {
        target.compile_arguments.push_back(model.back());
    }
    target.build_temp = path::absolute(target.build_temp);
    const Strings flags(compiler.compiler_so.begin() + 1, compiler.compiler_so.end());
    const Strings common =
        toolchain::joined(predict_common_arguments(compiler, target), Strings{"-c"});

    std::vector<Strings> commands;
    for (const std::string& source : target.sources) {
        if (compiler.languages.detect({source}) &&
            compiler.object_suffixes.contains(path::extension(source))) {
            const std::string object =
                toolchain::object_path(source, target.build_temp, compiler.object_suffixes);
            commands.push_back(toolchain::compile_command(
                toolchain::joined(program, Strings{"-MMD", "-MF", object + ".d"}, flags), common,
                path::absolute(source), object, target.compile_arguments));
        }
    }
    return commands;
}

/// torch puts flags of its own before and after the extension's, and those stay.
std::vector<Strings> predict_ninja_device_compiles(const toolchain::CompilerState& compiler,
                                                   const toolchain::Target& target,
                                                   const toolchain::Target& modelled,
                                                   const Strings& model) {
    const toolchain::Invocation invocation = toolchain::analyse(model);
    if (!invocation.is_nvcc || invocation.kind != toolchain::Invocation::Kind::compile) {
        return {};
    }
    Strings flags(model.begin() + static_cast<std::ptrdiff_t>(invocation.output.word) + 1,
                  model.end());
    const auto own = std::ranges::search(flags, modelled.nvcc_arguments);
    const auto middle = std::ranges::search(model, predict_common_arguments(compiler, modelled));
    if (own.empty() || middle.empty()) {
        return {};
    }
    const auto place = flags.erase(own.begin(), own.end());
    flags.insert(place, target.nvcc_arguments.begin(), target.nvcc_arguments.end());
    const Strings common =
        toolchain::joined(predict_common_arguments(compiler, target), Strings{"-c"});

    std::vector<Strings> commands;
    for (const std::string& source : target.sources) {
        if (source.ends_with(".cu") && compiler.object_suffixes.contains(".cu")) {
            const std::string object = toolchain::object_path(
                source, path::absolute(target.build_temp), compiler.object_suffixes);
            Strings start(model.begin(), middle.begin());
            std::ranges::replace(start, invocation.output.read(model) + ".d", object + ".d");
            commands.push_back(
                toolchain::compile_command(start, common, path::absolute(source), object, flags));
        }
    }
    return commands;
}

}  // namespace pyext::exec
