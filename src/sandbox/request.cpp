#include "sandbox/request.hpp"

#include <set>

#include "commands/copy/source_copy.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

/// In a build tree, and as uv can install it, the package is made of links to files elsewhere.
void add_linked_folders(std::set<std::string>& folders, const std::string& package) {
    for (const os::DirectoryEntry& entry : os::list_directory(package)) {
        const std::string file = path::join(package, entry.name);
        const bool is_folder = entry.type == os::FileType::directory;
        if (entry.is_symlink) {
            const std::string target = path::join(package, os::read_link(file).value_or("."));
            folders.insert(is_folder ? target : path::dirname(target));
        } else if (is_folder && entry.name != "__pycache__") {
            add_linked_folders(folders, file);
        }
    }
}

Strings package_files(const std::string& package) {
    std::set<std::string> files{package, path::join(package, "_vendor")};
    // What pyext depends on, which the target lacks if pyext is installed elsewhere.
    if (const std::string site = path::dirname(package); site.ends_with("-packages")) {
        files.insert(site);
    }
    if (os::is_symlink(path::join(package, "__init__.py"))) {
        add_linked_folders(files, package);
    }
    return {files.begin(), files.end()};
}

std::string tree_for(const settings::Settings& settings, const std::string& source) {
    std::string root = commands::tree_to_copy(path::real(source), settings.project_root);
    if (!settings.project_root && holds_home(root)) {
        throw Error(ErrorKind::usage,
                    "the project would be " + text::quoted(root) + ", with your home folder in it")
            .with_hint("move the project into a folder of its own");
    }
    return root;
}

}  // namespace

Request request_from_settings(const settings::Settings& settings, const std::string& source,
                              const std::string& interpreter, const std::string& package) {
    Request request{.project = tree_for(settings, source),
                    .interpreter = interpreter,
                    .tools = package_files(package),
                    .allow_read = settings.allow_read,
                    .allow_write = settings.allow_write,
                    .allow_env = settings.allow_env,
                    .allow_network = settings.allow_network,
                    .limits = limits_from_settings(settings),
                    .trusted_cache = settings.cache_directory(),
                    .has_own_cache = !settings.no_cache,
                    .settings = settings};
    request.backend = settings.sandbox.word;
    return request;
}

}  // namespace pyext::sandbox
