#include "toolchain/ninja_commands.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "os/process.hpp"
#include "toolchain/shell.hpp"

namespace pyext::toolchain {
namespace {

bool sets_standard(const std::string& word) { return word.starts_with("-std="); }

}  // namespace

std::optional<std::vector<Strings>> ninja_compiles(const std::string& directory) {
    const os::Finished listing =
        os::capture_output({.argv = {"ninja", "-t", "commands"}, .directory = directory});
    std::vector<Strings> commands;
    for (const std::string& line : text::split(text::rstrip(listing.output), "\n")) {
        auto words = shell_words(line);
        if (listing.status != 0 || !words || !text::is_among("-c", *words)) {
            return std::nullopt;
        }
        commands.push_back(std::move(*words));
    }
    return commands;
}

std::vector<Strings> forecast_ninja_compiles(const CompilerState& compiler, Target target,
                                             const Strings& model) {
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
    const Strings common = joined(forecast_common_arguments(compiler, target), Strings{"-c"});

    std::vector<Strings> commands;
    for (const std::string& source : target.sources) {
        if (compiler.languages.detect({source}) &&
            compiler.object_suffixes.contains(path::extension(source))) {
            const std::string object =
                object_path(source, target.build_temp, compiler.object_suffixes);
            commands.push_back(
                compile_command(joined(program, Strings{"-MMD", "-MF", object + ".d"}, flags),
                                common, path::absolute(source), object, target.compile_arguments));
        }
    }
    return commands;
}

}  // namespace pyext::toolchain
