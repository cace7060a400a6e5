#include "release/inputs.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "release/cross.hpp"
#include "release/distributions.hpp"
#include "release/wheel.hpp"

namespace pyext::release {

namespace {

/// CMake compiles its probes where it is installed. It knows that folder by the same file.
bool is_of_cmake(const std::string& file) {
    for (std::string folder = path::dirname(file); folder.size() > 1;
         folder = path::dirname(folder)) {
        if (path::basename(folder) == "Modules" && os::is_file(path::join(folder, "CMake.cmake"))) {
            return true;
        }
    }
    return false;
}

}  // namespace

Inputs::Inputs(const ipc::Entries& journal) {
    std::set<std::string> found;
    const Strings fields = journal.all(ipc::Topic::inputs);
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
        const std::string& kind = fields[at];
        const std::string& subject = fields[at + 1];
        if (kind == "m") {
            missing.insert(subject);
        } else if (kind == "n") {
            for_this_processor.insert(subject);
        } else if (kind == "u") {
            untraced.insert(subject);
        } else if (kind == "e") {
            extensions.insert(subject);
        } else if (kind == "r" && found.insert(subject).second) {
            read.insert(path::real(subject));
        } else if (kind == "w") {
            found.insert(subject);
            written.insert(path::real(subject));
        }
    }
    std::erase_if(missing, [&](const std::string& file) { return found.contains(file); });
}

Strings host_files(const Inputs& inputs, const Target& target, const std::string& own_folder) {
    Strings allowed = {own_folder, target.tools->prefix, target.tools->libraries, target.headers,
                       interpreters::find_package()};
    std::erase(allowed, "");
    std::ranges::transform(allowed, allowed.begin(), path::real);
    Strings files;
    std::ranges::copy_if(inputs.read, std::back_inserter(files), [&](const std::string& file) {
        const auto holds_it = [&](const std::string& top) { return path::is_within(file, top); };
        if (std::ranges::any_of(allowed, holds_it) || inputs.written.contains(file) ||
            is_of_cmake(file)) {
            return false;
        }
        const std::string venv = build_environment_of(file);
        return venv.empty() || is_for_this_machine_only(file, venv, target);
    });
    return files;
}

LinkedLibraries linked_libraries(const Inputs& inputs) {
    LinkedLibraries libraries;
    for (const std::string& file : inputs.read) {
        if (os::is_file(file) && elf_machine(file)) {
            (build_environment_of(file).empty() ? libraries.others : libraries.of_packages)
                .push_back(file);
        }
    }
    return libraries;
}

}  // namespace pyext::release
