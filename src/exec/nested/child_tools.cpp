#include "exec/nested/child_tools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

constexpr auto build_tools = std::to_array<std::pair<std::string_view, BuildTool>>({
    {"cmake", BuildTool::cmake},
    {"cmake3", BuildTool::cmake},
    {"make", BuildTool::make_or_ninja},
    {"gmake", BuildTool::make_or_ninja},
    {"ninja", BuildTool::make_or_ninja},
    {"cargo", BuildTool::cargo},
});

bool is_shell_line(const Strings& argv) {
    return argv.size() > 2 && argv[0].ends_with("sh") && argv[1] == "-c";
}

/// Whether the command starts a build tool that has no job count of its own. A goal such as
/// `install` is often not safe in parallel, and `clean` never is beside another.
bool welcomes_jobserver(const Strings& argv, const Context& context) {
    const bool is_shell = is_shell_line(argv);
    const Strings words = is_shell ? text::split(argv[2]) : argv;
    const auto is_tool = [&](const std::string& word) {
        const std::string name = path::basename(word);
        return text::is_among(name, {"make", "gmake", "ninja", "cargo"}) ||
               (name == "cmake" && text::is_among("--build", words) &&
                context.variable("CMAKE_BUILD_PARALLEL_LEVEL").empty());
    };
    const auto has_own_way = [](const std::string& word) {
        return word.starts_with("-j") || word.starts_with("--jobs") ||
               word.starts_with("--parallel") ||
               text::is_among(text::strip(word, ";"),
                              {"install", "clean", "distclean", "check", "test"});
    };
    const std::string makeflags = context.variable("MAKEFLAGS");
    const bool has_inherited_count =
        text::contains(makeflags, "-j") && !text::contains(makeflags, "--jobserver");
    return !words.empty() &&
           (is_shell ? std::ranges::any_of(words, is_tool) : is_tool(words.front())) &&
           std::ranges::none_of(words, has_own_way) && !has_inherited_count;
}

/// The `make` that a build would run takes the path of a jobserver from version 4.4 on.
bool has_modern_make(const Context& context) {
    const auto make = os::find_program("make", context.variable("PATH"));
    return !make || store::file_mentions(*make, {"jobserver-style"});
}

}  // namespace

BuildTool build_tool_in(const Strings& argv) {
    const bool is_module = argv.size() > 2 && argv[1] == "-m";
    const std::string program = argv.empty() ? "" : path::basename(argv[is_module ? 2 : 0]);
    for (const auto& [name, tool] : build_tools) {
        if (is_shell_line(argv) ? text::contains(argv[2], name) : program == name) {
            return tool;
        }
    }
    return BuildTool::none;
}

void offer_jobserver(os::Launch& launch, const Context& context, Pool& pool,
                     SharedFolder& folder) try {
    if (!welcomes_jobserver(launch.argv, context) || pool.size() < 2) {
        return;
    }
    const bool is_ninja = path::basename(launch.argv.front()) == "ninja";
    const Jobserver& server = pool.serve(path::join(folder.path(context), "jobserver"));
    std::optional<std::string> option;
    if (is_ninja || has_modern_make(context)) {
        option = server.option(Jobserver::Form::path);
    }
    if (!option) {
        option = server.option(Jobserver::Form::descriptors);
        launch.inherited = server.descriptors();
    }
    // The last mention counts, and variable assignments come after all options.
    std::string& makeflags = (*launch.environment)["MAKEFLAGS"];
    makeflags.insert(std::min(makeflags.find(" -- "), makeflags.size()),
                     fmt::format(" -j{} {}", pool.size(), *option));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the tool runs as it would without pyext.
}

}  // namespace pyext::exec
