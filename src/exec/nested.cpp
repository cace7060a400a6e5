#include "exec/nested.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view outer_build_tag = "pyext build 1\n";

/// Whether the command starts a build tool that has no job count of its own. A goal such as
/// `install` is often not safe in parallel, and `clean` never is beside another.
bool welcomes_jobserver(const Strings& argv, const Context& context) {
    const bool is_shell = argv.size() == 3 && argv[1] == "-c" && argv[0].ends_with("sh");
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
    return !make || file_mentions(*make, {"jobserver-style"});
}

}  // namespace

void offer_jobserver(os::Launch& launch, const Context& context, Workshop& workshop) try {
    if (!welcomes_jobserver(launch.argv, context) || workshop.pool.size() < 2) {
        return;
    }
    const bool is_ninja = path::basename(launch.argv.front()) == "ninja";
    const Jobserver& server =
        workshop.pool.serve(path::join(workshop.folder.path(context), "jobserver"));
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
                     fmt::format(" -j{} {}", workshop.pool.size(), *option));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the tool runs as it would without pyext.
}

Strings launcher_command(const Context& context) {
    // Beside the package of a build tree or a CMake install, or of an environment.
    for (const std::string& candidate :
         {os::own_executable(), path::join(context.package_folder, "../../bin/pyext"),
          path::join(context.package_folder, "../../../../bin/pyext")}) {
        if (path::basename(candidate) == "pyext" && os::is_executable_file(candidate)) {
            return {path::real(candidate), "launch"};
        }
    }
    return {};
}

os::Environment launcher_environment(const Context& context, Workshop& workshop) {
    Encoder encoder(outer_build_tag);
    encoder.text(context.package_folder);
    encoder.text(context.build_folder);
    encoder.texts(context.environment_folders);
    encoder.number(workshop.pool.size());
    encoder.number(context.options.force ? 1 : 0);
    const std::string folder = workshop.folder.path(context);
    os::publish_file(path::join(folder, "build"), std::move(encoder).seal());
    return {{shared_folder_variable, folder}};
}

bool join_outer_build(Context& context, Workshop& workshop) {
    const std::string folder = context.variable(shared_folder_variable);
    const std::string bytes = folder.empty() ? "" : StoreFiles::read(path::join(folder, "build"));
    Decoder decoder(outer_build_tag, bytes);
    context.package_folder = decoder.text();
    context.build_folder = decoder.text();
    context.environment_folders = decoder.texts();
    const auto slots = static_cast<unsigned>(decoder.number());
    context.options.force = decoder.number() != 0;
    if (!decoder.is_sound()) {
        return false;
    }
    workshop.folder.adopt(folder);
    StoreFiles::leave_warning_to_others();
    workshop.report.forward_to(forwarded_steps_file(folder));
    // Whether the tool that started this process took a token for it cannot be known.
    context.options.jobs = slots;
    workshop.pool.share(path::join(folder, "slots"), slots);
    return true;
}

std::string forwarded_steps_file(const std::string& shared_folder) {
    return path::join(shared_folder, "steps");
}

}  // namespace pyext::exec
