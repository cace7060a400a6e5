#include "toolchain/cmake_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "toolchain/shell.hpp"

namespace pyext::toolchain {
namespace {

constexpr const char* cmake_cache_name = "CMakeCache.txt";

/// These make `cmake` do something other than configure or build, or hide the tree's place.
constexpr auto other_cmake_modes =
    std::to_array<std::string_view>({"-E", "-P", "-N", "--install", "--open", "--workflow",
                                     "--preset", "--help", "--version", "--find-package"});
constexpr auto cmake_options_with_value =
    std::to_array<std::string_view>({"-S", "-B", "-G", "-D", "-U", "-C", "-T", "-A"});
constexpr auto launcher_variables = std::to_array<const char*>(
    {"CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CUDA_COMPILER_LAUNCHER",
     "CMAKE_CUDA_LINKER_LAUNCHER", "CMAKE_C_LINKER_LAUNCHER", "CMAKE_CXX_LINKER_LAUNCHER"});

std::optional<std::string> variable_in(const os::Environment& environment, const char* name) {
    const auto found = environment.find(name);
    return found == environment.end() ? std::nullopt : std::optional(found->second);
}

/// The `NAME:TYPE=VALUE` lines of a CMakeCache.txt.
class CMakeCache {
public:
    explicit CMakeCache(std::string_view content) : lines_(text::split(content, "\n")) {}

    std::optional<std::string> get(std::string_view name) {
        const auto line = line_of(name);
        return line == lines_.end() ? std::nullopt
                                    : std::optional(std::string(text::partition(*line, "=").after));
    }

    /// The entry must exist.
    void set(std::string_view name, const std::string& value) {
        std::string& line = *line_of(name);
        line = line.substr(0, line.find('=') + 1) + value;
    }

    /// The program that the entry starts with, if that is named by a path and is no longer there.
    std::optional<std::string> lost_program(std::string_view name) {
        const std::string program = text::split(get(name).value_or(""), ";").front();
        return path::is_absolute(program) && !os::exists(program) ? std::optional(program)
                                                                  : std::nullopt;
    }

    [[nodiscard]] std::string content() const { return text::join(lines_, "\n"); }

private:
    Strings::iterator line_of(std::string_view name) {
        return std::ranges::find_if(lines_, [&](const std::string& line) {
            return text::partition(line, ":").before == name;
        });
    }

    Strings lines_;
};

std::optional<std::string> reason_to_start_afresh(CMakeCache& cache, const CMakeCall& call) {
    if (call.generator && call.generator != cache.get("CMAKE_GENERATOR")) {
        return "the generator has changed";
    }
    if (const auto made_in = cache.get("CMAKE_CACHEFILE_DIR");
        made_in && path::real(*made_in) != path::real(call.build_dir)) {
        return "the folder has moved";
    }
    for (const char* name :
         {"CMAKE_MAKE_PROGRAM", "CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CMAKE_CUDA_COMPILER"}) {
        if (const auto program = cache.lost_program(name)) {
            return text::quoted(*program) + " is gone";
        }
    }
    return std::nullopt;
}

void replace_moved_tools(CMakeCache& cache, const os::Environment& environment) {
    if (const auto lost = cache.lost_program("CMAKE_MAKE_PROGRAM")) {
        const std::string search_path = variable_in(environment, "PATH").value_or("");
        if (const auto found = os::find_program(path::basename(*lost), search_path)) {
            cache.set("CMAKE_MAKE_PROGRAM", path::absolute(*found));
        }
    }
    for (const char* name : launcher_variables) {
        if (cache.lost_program(name)) {
            cache.set(name, variable_in(environment, name).value_or(""));
        }
    }
}

Strings fetched_trees(const std::string& build_dir) {
    const std::string fetched = path::join(build_dir, "_deps");
    Strings trees;
    for (const os::DirectoryEntry& entry : os::list_directory(fetched)) {
        if (entry.name.ends_with("-subbuild") && !entry.is_symlink) {
            trees.push_back(path::join(fetched, entry.name));
        }
    }
    return trees;
}

}  // namespace

std::optional<CMakeCall> parse_cmake_call(const Strings& argv, const std::string& directory,
                                          const os::Environment& environment) {
    if (argv.size() >= 3 && argv[1] == "--build") {
        return CMakeCall{path::join(directory, argv[2]), false, std::nullopt};
    }
    CMakeCall call{directory, false, variable_in(environment, "CMAKE_GENERATOR")};
    for (std::size_t index = 1; index < argv.size(); ++index) {
        const std::string& word = argv[index];
        const std::string option = word.substr(0, 2);
        if (std::ranges::count(other_cmake_modes, text::partition(word, "=").before) != 0) {
            return std::nullopt;
        }
        if (std::ranges::count(cmake_options_with_value, option) != 0) {
            const bool is_apart = word == option && index + 1 < argv.size();
            const std::string value(text::strip(is_apart ? argv[++index] : word.substr(2), "="));
            call.can_start_afresh = call.can_start_afresh || option == "-S";
            call.build_dir = option == "-B" ? path::join(directory, value) : call.build_dir;
            call.generator = option == "-G" ? value : call.generator;
        } else if (os::is_file(path::join(directory, word, "CMakeLists.txt"))) {
            call.can_start_afresh = true;
        } else if (os::is_file(path::join(directory, word, cmake_cache_name))) {
            call.build_dir = path::join(directory, word);
        }
    }
    if (call.generator == "") {
        call.generator.reset();
    }
    return call;
}

void repair_cmake_tree(const CMakeCall& call, const os::Environment& environment) {
    const std::string file = path::join(call.build_dir, cmake_cache_name);
    if (!os::is_file(file)) {
        return;
    }
    const std::string before = os::read_file(file);
    CMakeCache cache(before);
    replace_moved_tools(cache, environment);
    if (const auto reason = reason_to_start_afresh(cache, call); reason && call.can_start_afresh) {
        log::info(
            fmt::format("configuring {} afresh: {}", text::printable(call.build_dir), *reason));
        forget_cmake_configuration(call.build_dir);
    } else if (cache.content() != before) {
        os::publish_file(file, cache.content());
        for (const std::string& tree : fetched_trees(call.build_dir)) {
            repair_cmake_tree({tree, false, std::nullopt}, environment);
        }
    }
}

void repair_cmake_trees(const Strings& argv, const std::string& directory,
                        const os::Environment& environment) {
    for (PlainCommand& command : plain_commands(argv, directory)) {
        Strings& words = command.argv;
        if (words.size() > 2 && words[1] == "-m") {  // python -m cmake
            words.erase(words.begin(), words.begin() + 2);
        }
        if (words.empty() || !text::is_among(path::basename(words.front()), {"cmake", "cmake3"})) {
            continue;
        }
        command.assignments.insert(environment.begin(), environment.end());
        if (const auto call = parse_cmake_call(words, command.directory, command.assignments)) {
            repair_cmake_tree(*call, command.assignments);
        }
    }
}

void forget_cmake_configuration(const std::string& build_dir) {
    Strings trees = fetched_trees(build_dir);
    trees.push_back(build_dir);
    for (const std::string& tree : trees) {
        os::remove_tree(path::join(tree, cmake_cache_name));
        os::remove_tree(path::join(tree, "CMakeFiles"));
    }
}

os::Environment cmake_variables(const os::Environment& environment, unsigned jobs,
                                const Strings& launcher) {
    os::Environment added;
    // A level would override the -j that a user has given make through MAKEFLAGS.
    const std::string make_flags = variable_in(environment, "MAKEFLAGS").value_or("");
    if (!text::contains(make_flags, "-j")) {
        added["CMAKE_BUILD_PARALLEL_LEVEL"] = std::to_string(jobs);
    }
    if (!launcher.empty()) {
        for (const char* name : launcher_variables) {
            added[name] = text::join(launcher, ";");
        }
    }
    std::erase_if(added, [&](const auto& entry) { return environment.contains(entry.first); });
    return added;
}

}  // namespace pyext::toolchain
