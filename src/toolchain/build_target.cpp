#include "toolchain/build_target.hpp"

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

bool uses_cxx_compiler(const CompilerState& compiler, const std::string& source) {
    return compiler.languages.detect({source}) == "c++";
}

bool sets_optimisation(const Strings& arguments) {
    return std::ranges::any_of(arguments, [](const auto& word) { return word.starts_with("-O"); });
}

}  // namespace

std::optional<std::string> usual_object(const CompilerState& compiler, const Target& target,
                                        const std::string& source) {
    if (!compiler.object_suffixes.contains(path::extension(source))) {
        return std::nullopt;
    }
    return object_path(source, target.build_temp, compiler.object_suffixes);
}

const Strings& compiler_for(const CompilerState& compiler, const std::string& source) {
    return uses_cxx_compiler(compiler, source) ? compiler.compiler_so_cxx : compiler.compiler_so;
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
