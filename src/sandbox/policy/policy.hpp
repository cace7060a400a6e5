#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "settings/settings.hpp"

namespace pyext::sandbox {

using Backend = settings::SandboxBackend;

[[nodiscard]] std::string_view name_of(Backend backend);

/// What may be done at and below a path. Each level includes those before it.
enum class Access : std::uint8_t {
    read,    ///< List, read and run.
    device,  ///< Also write to it, but never change its mode or times.
    write,   ///< Also create, change and remove.
    own,     ///< Nobody else uses the place, so a Unix socket in it is the build's own.
};

/// Everything that a build may reach. A path means the same file inside and outside the sandbox,
/// so both back ends and the supervisor work from this one description.
class Policy {
public:
    /// Grants `access` to what the absolute `path` leads to. A missing path is ignored.
    void grant(const std::string& path, Access access);
    /// Grants reading of all below `path` but `hidden`, which is a real path.
    void grant_reading_around(const std::string& path, const std::string& hidden);
    /// Lets the build see the symbolic link `path`, which grants nothing at its other end.
    void show_link(const std::string& path);
    void allow_network() { has_network_ = true; }

    /// The access to a path that holds no symbolic link; nothing if it is out of reach.
    [[nodiscard]] std::optional<Access> access_to(std::string_view real_path) const;
    [[nodiscard]] bool permits(std::string_view real_path, Access wanted) const;
    [[nodiscard]] bool has_network() const { return has_network_; }

    /// Real paths, parents first. None is implied by another.
    [[nodiscard]] const std::map<std::string, Access>& grants() const { return grants_; }
    /// The symbolic links on the way to granted paths, with their targets.
    [[nodiscard]] const std::map<std::string, std::string>& links() const { return links_; }

private:
    std::optional<std::string> follow(const std::string& path);
    void grant_real(const std::string& real, Access access);

    std::set<std::string> plain_paths_;  ///< Known not to be links.
    std::map<std::string, Access> grants_;
    std::map<std::string, std::string> links_;
    bool has_network_ = false;
};

}  // namespace pyext::sandbox
