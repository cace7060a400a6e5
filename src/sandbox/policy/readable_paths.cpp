#include "sandbox/policy/readable_paths.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/frontend_folders.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"

namespace pyext::sandbox {
namespace {

/// Entries of a folder, by name. A `*` at either end of a name stands for anything.
struct PathGroup {
    std::string_view folder;
    std::string_view names;
};

/// Not `src` or `etc`: people keep projects in the one and passwords in the other.
constexpr std::string_view installed_parts =
    "bin sbin lib lib32 lib64 libx32 libexec include targets nvvm compiler_compat *-linux-gnu "
    "*-linux-musl pyvenv.cfg conda-meta";

/// /etc is taken by name because root, even without capabilities, owns the secrets in it.
constexpr auto system_groups = std::to_array<PathGroup>({
    {"/", "bin sbin lib lib32 lib64 libx32"},
    {"/usr", installed_parts},
    {"/usr", "share"},
    {"/usr/local", installed_parts},
    {"/usr/local", "share cuda* go"},
    {"/opt", "rh cuda* rocm* intel nvidia"},
    {"/nix", "store"},
    {"/etc",
     "alternatives ld.so.cache ld.so.conf ld.so.conf.d ld-musl-* passwd group nsswitch.conf "
     "localtime timezone mime.types os-release lsb-release debian_version redhat-release python3* "
     "clang"},
    {"/proc", "cpuinfo meminfo stat loadavg uptime version filesystems"},
    {"/sys/devices/system", "cpu"},
});

constexpr auto network_groups = std::to_array<PathGroup>({
    {"/etc", "resolv.conf hosts host.conf gai.conf services protocols crypto-policies"},
    {"/etc/ssl", "certs cert.pem openssl.cnf"},
    {"/etc/pki", "ca-trust"},
    {"/etc/pki/tls", "certs cert.pem openssl.cnf"},
    {"/etc/ca-certificates", "extracted"},
});

void add_selected(Strings& paths, const PathGroup& group) {
    Strings present;
    if (text::contains(group.names, "*")) {
        for (os::DirectoryEntry& entry : os::list_directory(std::string(group.folder))) {
            present.push_back(std::move(entry.name));
        }
    }
    for (const std::string& pattern : text::split(group.names)) {
        const auto [start, end, has_star] = text::partition(pattern, "*");
        if (!has_star) {
            paths.push_back(path::join(group.folder, pattern));
            continue;
        }
        for (const std::string& name : present) {
            if (name.starts_with(start) && name.ends_with(end)) {
                paths.push_back(path::join(group.folder, name));
            }
        }
    }
}

Strings selected_paths(std::span<const PathGroup> groups) {
    Strings paths;
    for (const PathGroup& group : groups) {
        add_selected(paths, group);
    }
    return paths;
}

Strings lines_of(const std::string& file) {
    return os::is_file(file) ? text::splitlines(os::read_file_if_present(file).value_or(""))
                             : Strings();
}

std::string venv_setting(const std::string& prefix, std::string_view key) {
    for (const std::string& line : lines_of(path::join(prefix, "pyvenv.cfg"))) {
        const auto parts = text::partition(line, "=");
        if (text::lower(text::strip(parts.before)) == key) {
            return std::string(text::strip(parts.after));
        }
    }
    return {};
}

Strings library_folders(const std::string& prefix) {
    Strings folders;
    add_selected(folders, {path::join(prefix, "lib"), "python3*"});
    return folders;
}

bool has_standard_library(const std::string& prefix) {
    return std::ranges::any_of(library_folders(prefix), [](const std::string& folder) {
        return os::is_file(path::join(folder, "os.py"));
    });
}

/// The folders that .pth files put on `sys.path`.
void add_path_file_entries(Strings& paths, const std::string& prefix) {
    for (const std::string& library : library_folders(prefix)) {
        const std::string site = path::join(library, "site-packages");
        Strings files;
        add_selected(files, {site, "*.pth"});
        for (const std::string& file : files) {
            for (const std::string& line : lines_of(file)) {
                const std::string entry = path::join(site, text::rstrip(line));
                if (!line.starts_with('#') && os::exists(entry) && !holds_home(path::real(entry))) {
                    paths.push_back(entry);
                }
            }
        }
    }
}

/// A Python installed straight into ~ or ~/.local shares its folders with the user's own data.
bool is_shared_with_user(const std::string& prefix) {
    const std::string real = path::real(prefix);
    return holds_home(real) || path::basename(real) == ".local";
}

void add_prefix(Strings& paths, const std::string& prefix) {
    add_selected(paths, {prefix, installed_parts});
    if (!is_shared_with_user(prefix)) {
        add_selected(paths, {prefix, "share ssl"});
    }
}

/// The project has chosen its packages, so their .pth files are not the user's word.
bool is_build_environment(const std::string& prefix) {
    return os::frontend_folder_of(prefix) || os::exists(path::join(prefix, build_environment_mark));
}

std::string prefix_of(const std::string& program) { return path::dirname(path::dirname(program)); }

}  // namespace

Strings system_paths() {
    Strings paths = selected_paths(system_groups);
    for (const char* const controller : {"cpu", "memory"}) {
        for (const std::string& folder : os::cgroup_folders(controller)) {
            extend(paths, cgroup_limit_paths(folder));
        }
    }
    return paths;
}

Strings cgroup_limit_paths(const std::string& folder) {
    // Version 1 spells "no limit" as a huge number.
    constexpr long long largest_real_limit = 1LL << 60U;
    Strings paths;
    if (os::cgroup_core_quota(folder)) {
        add_selected(paths, {folder, "cpu.max cpu.cfs_quota_us cpu.cfs_period_us"});
    }
    for (const char* const name : {"memory.max", "memory.limit_in_bytes"}) {
        const std::string limit = os::read_file_if_present(path::join(folder, name)).value_or("");
        if (text::to_integer(text::strip(limit)).value_or(largest_real_limit) <
            largest_real_limit) {
            paths.push_back(path::join(folder, name));
            add_selected(paths, {folder, "memory.current memory.usage_in_bytes memory.stat"});
        }
    }
    return paths;
}

Strings network_paths() { return selected_paths(network_groups); }

Strings python_paths(const std::string& interpreter, const std::string& project) {
    Strings paths{interpreter};
    const std::string environment = prefix_of(interpreter);
    const bool is_venv = os::is_file(path::join(environment, "pyvenv.cfg"));
    const std::string venv_home = venv_setting(environment, "home");
    for (const std::string& prefix :
         {environment, prefix_of(path::real(interpreter)), path::dirname(venv_home),
          os::get_variable("PYTHONHOME").value_or("")}) {
        const bool is_python = (is_venv && prefix == environment) || has_standard_library(prefix);
        if (!path::is_absolute(prefix) || !is_python ||
            text::is_among(path::join(prefix, "bin"), paths)) {
            continue;
        }
        if (path::is_within(path::real(prefix), project)) {
            Strings parts;
            add_prefix(parts, prefix);
            std::erase_if(parts, [&](const std::string& part) {
                return !path::is_within(path::real(part), project);
            });
            extend(paths, parts);
        } else {
            add_prefix(paths, prefix);
            if (!is_build_environment(prefix)) {
                add_path_file_entries(paths, prefix);
            }
        }
    }
    const std::string user_base = python_user_base();
    const bool has_user_site =
        !is_venv ||
        text::lower(venv_setting(environment, "include-system-site-packages")) == "true";
    if (has_user_site && !user_base.empty()) {
        extend(paths, library_folders(user_base));
        add_path_file_entries(paths, user_base);
    }
    return paths;
}

Strings import_paths(const Strings& entries, const std::string& project) {
    Strings paths;
    for (const std::string& entry : entries) {
        const std::string real = path::real(entry);
        if (!path::is_absolute(entry) || holds_home(real) || path::is_within(entry, project) ||
            path::is_within(real, project)) {
            continue;
        }
        paths.push_back(entry);
        // As in pip's build environments, which are no venvs.
        const std::string library = prefix_of(entry);
        if (entry.ends_with("-packages") && path::basename(library) == "lib" &&
            !is_shared_with_user(path::dirname(library))) {
            paths.push_back(path::join(path::dirname(library), "bin"));
        }
    }
    return paths;
}

const Strings& home_folders() {
    static const Strings folders = [] {
        Strings found{os::get_variable("HOME").value_or("")};
        if (const passwd* const account = ::getpwuid(::getuid())) {  // NOLINT(*-mt-unsafe): once
            found.emplace_back(account->pw_dir);
        }
        std::erase_if(found, [](const std::string& home) { return !path::is_absolute(home); });
        std::ranges::transform(found, found.begin(), path::real);
        return found;
    }();
    return folders;
}

bool holds_home(const std::string& folder) {
    return folder == "/" || std::ranges::any_of(home_folders(), [&](const std::string& home) {
               return path::is_within(home, folder);
           });
}

std::string python_user_base() {
    if (!os::get_variable("PYTHONNOUSERSITE").value_or("").empty()) {
        return {};
    }
    const std::string named = os::get_variable("PYTHONUSERBASE").value_or("");
    if (!named.empty()) {
        return path::absolute(named);
    }
    return home_folders().empty() ? "" : path::join(home_folders().front(), ".local");
}

}  // namespace pyext::sandbox
