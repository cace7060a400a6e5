#include "commands/build/extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"

namespace pyext::commands {

std::string module_file(std::string_view module, std::string_view suffix) {
    std::string file;
    for (const std::string& part : text::split(module, ".")) {
        file = path::join(file, part);
    }
    return file.append(suffix);
}

std::string init_function_stem(std::string_view module) {
    const Strings parts = text::split(module, ".");
    const bool is_package = parts.size() > 1 && parts.back() == "__init__";
    return parts[parts.size() - (is_package ? 2 : 1)];
}

bool is_already_built(const std::string& output, const Strings& inputs,
                      std::int64_t build_start_ns) {
    const os::FileStatus built = os::status(output);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    // A time in the future comes from another machine's clock, and says nothing about this build.
    if (built.type == os::FileType::missing || built.changed_ns <= build_start_ns ||
        std::chrono::nanoseconds(built.changed_ns) > now) {
        return false;
    }
    return std::all_of(inputs.begin(), inputs.end(), [&](const std::string& input) {
        const os::FileStatus status = os::status(input);
        return status.type != os::FileType::missing && status.modified_ns <= built.modified_ns;
    });
}

Strings depends_to_ship(const Strings& depends, const std::string& project_root) {
    const std::string root = path::real(project_root);
    Strings shipped;
    for (const std::string& file : depends) {
        const std::string place = path::join(root, file);
        const bool stays_inside = !path::is_absolute(file) &&
                                  !text::is_among("..", text::split(file, "/")) &&
                                  path::is_within(path::real(place), root);
        if (stays_inside && os::exists(place)) {
            shipped.push_back(path::normalize(file));
        } else {
            log::debug(fmt::format("not adding {} to the manifest: it is no file of the project",
                                   text::quoted(file)));
        }
    }
    return shipped;
}

}  // namespace pyext::commands
