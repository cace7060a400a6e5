#include "interpreters/pythons.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "os/elf.hpp"
#include "os/elf_sections.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::interpreters {
namespace {

/// From the suffixes of the modules that the executable can load, as in `.cpython-313t-`. A debug
/// build also lists the plain one.
std::string longest_abi_tag(std::string_view bytes) {
    constexpr std::string_view start = ".cpython-3";
    constexpr std::size_t neighbourhood = 256;
    std::string_view longest;
    while (const void* const found =
               ::memmem(bytes.data(), bytes.size(), start.data(), start.size())) {
        bytes.remove_prefix(static_cast<const char*>(found) - bytes.data() + start.size());
        const std::string_view tag = bytes.substr(0, bytes.find_first_not_of("0123456789dmt"));
        if (!tag.empty() && text::is_digit(tag.front())) {
            longest = tag.size() > longest.size() ? tag : longest;
            bytes = bytes.substr(0, neighbourhood);
        }
    }
    return std::string(longest);
}

std::optional<std::string> version_linked_into(const std::string& executable) {
    const os::Descriptor file(::open(executable.c_str(), O_RDONLY | O_CLOEXEC));
    const std::size_t size = os::status(file).size;
    void* const bytes = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
    if (bytes == MAP_FAILED) {
        return std::nullopt;
    }
    const std::string_view whole(static_cast<const char*>(bytes), size);
    const std::vector<os::ElfSection> sections = os::elf_sections(whole);
    const auto constants = std::ranges::find(sections, ".rodata", &os::ElfSection::name);
    const std::string tag =
        longest_abi_tag(constants == sections.end() ? whole : constants->content);
    ::munmap(bytes, size);
    return tag.empty() ? std::nullopt : std::optional("3." + tag);
}

Strings sorted_paths_in(const std::string& folder) {
    Strings paths = os::list_names(folder);
    std::ranges::sort(paths);
    for (std::string& each : paths) {
        each = path::join(folder, each);
    }
    return paths;
}

Strings candidate_pythons() {
    const os::Environment variables = os::current_environment();
    const auto or_else = [&](std::string_view name, const std::string& usual) {
        return variables.contains(name) ? os::value_in(variables, name) : usual;
    };
    const std::string home = os::value_in(variables, "HOME");
    Strings folders = text::split(os::value_in(variables, "PATH"), ":");
    for (const std::string& managed :
         {or_else("PYENV_ROOT", home + "/.pyenv") + "/versions",
          or_else("UV_PYTHON_INSTALL_DIR",
                  or_else("XDG_DATA_HOME", home + "/.local/share") + "/uv/python")}) {
        for (const std::string& prefix : sorted_paths_in(managed)) {
            folders.push_back(path::join(prefix, "bin"));
        }
    }
    Strings candidates = {active_python().value_or("")};
    for (const std::string& folder : folders) {
        for (const std::string& file : sorted_paths_in(folder)) {
            if (path::basename(file).starts_with("python3")) {
                candidates.push_back(path::absolute(file));
            }
        }
    }
    return candidates;
}

}  // namespace

std::optional<std::string> version_in_name(const std::string& name) {
    const auto [before, rest, found] = text::partition(name, "libpython3.");
    if (!found || !before.empty() || rest.empty() || !text::is_digit(rest[0])) {
        return std::nullopt;
    }
    return "3." + std::string(rest.substr(0, rest.find_first_not_of("0123456789dmt")));
}

std::optional<std::string> read_python_version(const std::string& executable) {
    const auto requests = os::read_loader_requests(executable);
    if (!requests) {
        return std::nullopt;
    }
    for (const std::string& library : requests->needed) {
        if (auto version = version_in_name(path::basename(library))) {
            return version;
        }
    }
    return version_linked_into(executable);
}

std::optional<std::string> active_python() {
    for (const char* const name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
        const std::string prefix = os::get_variable(name).value_or("");
        if (std::string python = path::join(prefix, "bin/python3");
            path::is_absolute(prefix) && os::is_executable_file(python)) {
            return python;
        }
    }
    return std::nullopt;
}

Strings package_folders(const TargetPython& python) {
    Strings folders = text::split(os::get_variable("PYTHONPATH").value_or(""), ":");
    for (const std::string& prefix :
         {path::dirname(path::dirname(python.executable)),
          path::dirname(path::dirname(path::real(python.executable))), std::string("/usr/local"),
          os::get_variable("PYTHONUSERBASE")
              .value_or(os::get_variable("HOME").value_or("") + "/.local")}) {
        for (const std::string& library :
             {"lib/python" + python.version, "lib64/python" + python.version,
              std::string("lib/python3")}) {
            extend(folders, {path::join(prefix, library, "site-packages"),
                             path::join(prefix, library, "dist-packages")});
        }
    }
    return folders;
}

std::vector<TargetPython> installed_pythons() {
    std::vector<TargetPython> found;
    std::set<std::string> seen;
    for (const std::string& candidate : candidate_pythons()) {
        if (os::is_executable_file(candidate) && seen.insert(path::real(candidate)).second) {
            if (const auto version = read_python_version(candidate)) {
                found.push_back({candidate, *version});
            }
        }
    }
    return found;
}

}  // namespace pyext::interpreters
