#include "commands/build/cmake_extension.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "project/files/walk.hpp"
#include "toolchain/cmake_tree.hpp"
#include "toolchain/words.hpp"

namespace pyext::commands {
namespace {

constexpr const char* settings_file_name = "pyext-settings-v1";
constexpr const char* file_api_folder = ".cmake/api/v1";

/// CMake reads these only when it first configures a tree.
constexpr auto variables_read_once =
    std::to_array<const char*>({"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_GENERATOR",
                                "CMAKE_TOOLCHAIN_FILE", "CMAKE_PREFIX_PATH"});
constexpr auto cmake_source_suffixes = std::to_array<std::string_view>(
    {".cmake", ".in", ".c", ".cc", ".cpp", ".cxx", ".cu", ".S", ".h", ".hh", ".hpp", ".hxx", ".cuh",
     ".inc", ".inl", ".ipp", ".tpp"});

std::string value_in(const os::Environment& environment, const char* name) {
    const auto found = environment.find(name);
    return found == environment.end() ? "" : found->second;
}

std::string build_type(const CMakeExtension& extension) {
    return extension.debug ? "Debug" : "Release";
}

Strings configure_command(const CMakeExtension& extension, const os::Environment& environment) {
    std::map<std::string, std::string> defines = extension.defines;
    // Generator expressions keep multi-configuration generators from adding a folder.
    defines.insert(
        {{"CMAKE_BUILD_TYPE", build_type(extension)},
         {"CMAKE_LIBRARY_OUTPUT_DIRECTORY", path::absolute(extension.build_dir) + "/$<1:modules>"},
         {"CMAKE_BUILD_RPATH_USE_ORIGIN", "ON"},
         {"CMAKE_POSITION_INDEPENDENT_CODE", "ON"},
         {"Python_EXECUTABLE", extension.python},
         {"Python3_EXECUTABLE", extension.python},
         {"PYTHON_EXECUTABLE", extension.python}});
    if (extension.pybind11_dir) {
        defines.try_emplace("pybind11_DIR", *extension.pybind11_dir);
    }
    Strings command{
        "cmake", "-S", extension.source_dir, "-B", extension.build_dir, "--no-warn-unused-cli"};
    for (const auto& [name, value] : defines) {
        command.push_back(fmt::format("-D{}={}", name, value));
    }
    extend(command, toolchain::split_quoted(value_in(environment, "CMAKE_ARGS")));
    const auto call = toolchain::parse_cmake_call(command, ".", environment);
    if (call && !call->generator && os::find_program("ninja", value_in(environment, "PATH"))) {
        command.emplace_back("-GNinja");
    }
    return command;
}

std::string settings_text(const CMakeExtension& extension, const os::Environment& environment) {
    Strings lines = configure_command(extension, environment);
    lines.push_back(os::find_program("cmake", value_in(environment, "PATH")).value_or(""));
    for (const char* name : variables_read_once) {
        lines.push_back(fmt::format("{}={}", name, value_in(environment, name)));
    }
    return text::join(lines, "\n");
}

/// The shared libraries and modules of the project as it is now, from CMake's file API. The output
/// folder itself may still hold those of targets that were removed.
Strings library_artifacts(const CMakeExtension& extension) {
    const std::string replies = path::join(extension.build_dir, file_api_folder, "reply");
    Strings artifacts;
    for (const os::DirectoryEntry& entry : os::list_directory(replies)) {
        if (!entry.name.starts_with("target-")) {
            continue;
        }
        const auto target =
            nlohmann::json::parse(os::read_file(path::join(replies, entry.name)), nullptr, false);
        if (!target.is_object() || target.value("imported", false) ||
            !text::is_among(target.value("type", ""), {"MODULE_LIBRARY", "SHARED_LIBRARY"})) {
            continue;
        }
        for (const auto& artifact : target.value("artifacts", nlohmann::json::array())) {
            artifacts.push_back(path::join(extension.build_dir, artifact.value("path", "")));
        }
    }
    std::erase_if(artifacts, [](const std::string& file) { return !os::is_file(file); });
    std::ranges::sort(artifacts);
    artifacts.erase(std::unique(artifacts.begin(), artifacts.end()), artifacts.end());
    return artifacts;
}

/// `library`, and the names with a version that stand for the same file.
Strings names_of_library(const std::string& library) {
    const std::string real = path::real(library);
    Strings names;
    for (const os::DirectoryEntry& entry : os::list_directory(path::dirname(library))) {
        if (std::string name = path::join(path::dirname(library), entry.name);
            path::real(name) == real) {
            names.push_back(std::move(name));
        }
    }
    return names;
}

}  // namespace

std::optional<Strings> prepare_cmake_tree(const CMakeExtension& extension,
                                          const os::Environment& environment) {
    if (!os::find_program("cmake", value_in(environment, "PATH"))) {
        throw Error(ErrorKind::platform,
                    fmt::format("the extension {} needs CMake, which is not on PATH",
                                text::quoted(extension.name)))
            .with_hint(
                "install it with `pip install cmake`, or add \"cmake\" to the build requirements");
    }
    if (!os::is_file(path::join(extension.source_dir, "CMakeLists.txt"))) {
        throw Error(ErrorKind::setup,
                    fmt::format("the extension {} has no CMakeLists.txt in its source_dir {}",
                                text::quoted(extension.name), text::quoted(extension.source_dir)));
    }
    const std::string settings_file = path::join(extension.build_dir, settings_file_name);
    toolchain::repair_cmake_tree({extension.build_dir, true, std::nullopt}, environment);
    if (os::is_file(path::join(extension.build_dir, "CMakeCache.txt")) &&
        os::read_file_if_present(settings_file) == settings_text(extension, environment)) {
        return std::nullopt;
    }
    os::remove_tree(settings_file);
    toolchain::forget_cmake_configuration(extension.build_dir);
    const std::string queries = path::join(extension.build_dir, file_api_folder, "query");
    os::make_directories(queries);
    os::write_file(path::join(queries, "codemodel-v2"), "");
    return configure_command(extension, environment);
}

void note_cmake_configured(const CMakeExtension& extension, const os::Environment& environment) {
    os::publish_file(path::join(extension.build_dir, settings_file_name),
                     settings_text(extension, environment));
}

Strings cmake_build_command(const CMakeExtension& extension) {
    Strings command{"cmake", "--build", extension.build_dir, "--config", build_type(extension)};
    for (const std::string& target : extension.targets) {
        extend(command, {"--target", target});
    }
    return command;
}

CMakeProducts cmake_products(const CMakeExtension& extension) {
    const std::string module(text::rpartition("." + extension.name, ".").after);
    const Strings artifacts = library_artifacts(extension);
    CMakeProducts products;
    for (const std::string& prefix : {module + ".", "lib" + module + "."}) {
        const auto found = std::ranges::find_if(artifacts, [&](const std::string& file) {
            return path::basename(file).starts_with(prefix);
        });
        if (found != artifacts.end() && products.module.empty()) {
            products.module = *found;
        }
    }
    if (products.module.empty()) {
        throw Error(ErrorKind::setup, fmt::format("CMake built no module for the extension {}",
                                                  text::quoted(extension.name)))
            .with_hint(fmt::format("name the module's target, or its OUTPUT_NAME, {}",
                                   text::quoted(module)));
    }
    for (const std::string& file : artifacts) {
        if (file != products.module && path::basename(file).starts_with("lib")) {
            extend(products.libraries, names_of_library(file));
        }
    }
    return products;
}

Strings cmake_source_files(const std::string& source_dir) {
    const std::string root = path::normalize(source_dir);
    project::FolderReader reader;
    reader.set_skip([&](const std::string& folder) {
        const std::string name = path::normalize(folder);
        return name != root &&
               (path::basename(name).starts_with('.') || name == "build" ||
                os::exists(folder + "CMakeCache.txt") || os::exists(folder + "pyvenv.cfg"));
    });
    Strings files = project::files_below(root, reader);
    std::erase_if(files, [](const std::string& file) {
        return path::basename(file) != "CMakeLists.txt" &&
               std::ranges::count(cmake_source_suffixes, path::extension(file)) == 0;
    });
    return files;
}

}  // namespace pyext::commands
