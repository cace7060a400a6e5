#include "release/inputs.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/policy/readable_paths.hpp"

namespace pyext::release {
namespace {

bool is_in_build_environment(const std::string& file) {
    for (std::string folder = path::dirname(file); folder.size() > 1;
         folder = path::dirname(folder)) {
        if (os::exists(path::join(folder, sandbox::build_environment_mark))) {
            return true;
        }
    }
    return false;
}

bool is_shared_library(const std::string& file) {
    const std::string name = path::basename(file);
    return name.ends_with(".so") || text::contains(name, ".so.");
}

/// A compiler also reads what any program does, and none of that reaches its output.
bool is_system_state(const std::string& file) {
    return text::any_listed(
               "/proc /sys /dev /etc /usr/lib/locale /usr/share/locale /usr/share/zoneinfo",
               [&](std::string_view folder) { return path::is_within(file, folder); }) ||
           text::contains(file, "/gconv/");
}

}  // namespace

Inputs::Inputs(const ipc::Entries& journal) {
    std::set<std::string> was_read;
    std::set<std::string> written;
    const Strings fields = journal.all(ipc::Topic::inputs);
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
        const std::string& kind = fields[at];
        const std::string& file = fields[at + 1];
        if (kind == "m") {
            missing.insert(file);
        } else if (kind == "n") {
            for_this_processor.insert(file);
        } else if (kind == "r" && was_read.insert(file).second) {
            read.insert(path::real(file));
        } else if (kind == "w") {
            written.insert(file);
        }
    }
    std::erase_if(missing, [&](const std::string& file) {
        return was_read.contains(file) || written.contains(file);
    });
}

Strings host_files(const Inputs& inputs, const Target& target, std::int64_t start_ns) {
    Strings allowed = {target.tools->prefix, target.tools->libraries, target.headers,
                       interpreters::find_package()};
    std::erase(allowed, "");
    std::ranges::transform(allowed, allowed.begin(), path::real);
    Strings files;
    std::ranges::copy_if(inputs.read, std::back_inserter(files), [&](const std::string& file) {
        const auto holds_it = [&](const std::string& top) { return path::is_within(file, top); };
        if (std::ranges::any_of(allowed, holds_it) || is_system_state(file)) {
            return false;
        }
        const os::FileStatus status = os::status(file);
        return status.type != os::FileType::missing && status.changed_ns < start_ns &&
               !is_in_build_environment(file);
    });
    return files;
}

LinkedLibraries linked_libraries(const Inputs& inputs) {
    LinkedLibraries libraries;
    for (const std::string& file : inputs.read) {
        if (is_shared_library(file)) {
            (is_in_build_environment(file) ? libraries.of_packages : libraries.others)
                .push_back(file);
        }
    }
    return libraries;
}

}  // namespace pyext::release
