#include "commands/build/state_place.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "commands/copy_file.hpp"
#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/file_system.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

constexpr std::string_view inner_state_prefix = ".pyext-state-";
constexpr std::string_view states_below_home = "pyext/build-state-v3";
constexpr const char* state_attribute = "user.pyext.state";
/// Leads from a state's folder back to its base. No folder in a base is spelled so.
constexpr const char* base_link_name = "%base";
constexpr std::size_t state_key_length = 32;

/// Read once, since a script may change its variables. Empty if there is no such place.
const std::string all_states = [] {
    std::string home = os::get_variable("XDG_STATE_HOME").value_or("");
    if (!path::is_absolute(home)) {
        home = path::join(os::get_variable("HOME").value_or(""), ".local/state");
    }
    return path::is_absolute(home) ? path::join(home, states_below_home) : "";
}();

std::string state_key(const std::string& base) {
    const auto identity = os::folder_identity(base);
    return identity ? os::to_hex(os::sha256(*identity)).substr(0, state_key_length) : "";
}

/// The folder with the state that `base` has now: its own, or that of the base it was copied from.
std::optional<std::string> present_state(const std::string& base) {
    for (const std::string& key : {state_key(base), os::read_attribute(base, state_attribute)}) {
        if (key.size() == state_key_length && std::ranges::all_of(key, text::is_alnum) &&
            !all_states.empty() && os::is_directory(path::join(all_states, key))) {
            return path::join(all_states, key);
        }
    }
    return std::nullopt;
}

void copy_state_files(const std::string& from, const std::string& to) {
    for (const os::DirectoryEntry& entry : os::list_directory(from)) {
        if (entry.type == os::FileType::regular && !is_debris(entry.name)) {
            copy_file({path::join(from, entry.name), path::join(to, entry.name)}, {});
        }
    }
}

/// Most bases are temporary. The newest states are spared, as their bases may have only moved.
void remove_orphaned_states() {
    constexpr std::size_t most_states = 1000;
    const Strings keys = os::list_names(all_states);
    if (keys.size() <= most_states) {
        return;
    }
    std::vector<std::pair<std::int64_t, std::string>> orphans;
    for (const std::string& key : keys) {
        const std::string folder = path::join(all_states, key);
        if (state_key(path::join(folder, base_link_name)) != key) {
            orphans.emplace_back(os::status(folder).modified_ns, folder);
        }
    }
    std::ranges::sort(orphans);
    for (std::size_t index = 0; index + (most_states / 2) < orphans.size(); ++index) {
        os::remove_tree(orphans[index].second);
    }
}

void make_state_folder(const std::string& base, const std::string& folder) {
    const auto inherited = present_state(base);
    os::make_directories(all_states);
    remove_orphaned_states();
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 ||
        ::symlink(path::real(base).c_str(), path::join(folder, base_link_name).c_str()) != 0) {
        throw Error::system("cannot create", folder);
    }
    if (inherited) {
        copy_state_files(*inherited, folder);
    }
    os::write_attribute(base, state_attribute, path::basename(folder));
}

/// Nothing if it cannot be written.
std::optional<std::string> own_state_folder(const std::string& base) try {
    const std::string key = state_key(base);
    if (all_states.empty() || key.empty()) {
        return std::nullopt;
    }
    const std::string folder = path::join(all_states, key);
    if (!os::is_directory(folder)) {
        make_state_folder(base, folder);
    }
    return ::access(folder.c_str(), W_OK) == 0 ? std::optional(folder) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

std::string state_file_for(const std::string& base, const std::string& name) {
    if (const auto folder = own_state_folder(base)) {
        return path::join(*folder, name);
    }
    return os::is_directory(base) ? path::join(base, std::string(inner_state_prefix) + name) : "";
}

void move_state_out_of(const std::string& base) {
    for (const std::string& name : os::list_names(base)) {
        if (!name.starts_with(inner_state_prefix) || name == inner_state_prefix ||
            !path::stays_inside(name.substr(inner_state_prefix.size()))) {
            continue;
        }
        const std::string inner = path::join(base, name);
        const std::string place = state_file_for(base, name.substr(inner_state_prefix.size()));
        if (place == inner || ::access(base.c_str(), W_OK) != 0) {
            return;
        }
        if (os::is_file(inner) && ::access(inner.c_str(), R_OK) == 0) {
            copy_file({inner, place}, {.make_writable = true});
        } else {
            os::publish_file(place, "");  // It is then known to be damaged.
        }
        os::remove_tree(inner);
    }
}

void carry_state(const std::string& base, const std::string& copy, const std::string& state_home) {
    const auto state = present_state(base);
    if (const std::string key = state_key(copy); state && !key.empty()) {
        const std::string folder = path::join(state_home, states_below_home, key);
        os::make_directories(folder);
        copy_state_files(*state, folder);
    }
}

void forget_build_state(const std::string& base) {
    if (const auto folder = own_state_folder(base)) {
        os::remove_tree(*folder);
    }
    for (const std::string& name : os::list_names(base)) {
        if (name.starts_with(inner_state_prefix) || os::is_temporary_name(name)) {
            os::remove_tree(path::join(base, name));
        }
    }
}

}  // namespace pyext::commands
