#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "interpreters/target.hpp"
#include "os/environment.hpp"

/// What the user has set for pip and for uv. Nothing here starts either, as a build whose
/// environment is kept has no time for that.
namespace pyext::sources {

/// Where a setting stands. A venv's pip.conf counts as the project's.
enum class Scope : std::uint8_t { none, user, project, variable };

struct ToolSettings {
    /// Under the names of the tool's long options. A list has its items on separate lines.
    std::map<std::string, std::string, std::less<>> options;
    Scope names_index = Scope::none;       ///< The narrowest that says where to find packages.
    Scope replaces_default = Scope::none;  ///< The narrowest that names the main index.

    [[nodiscard]] std::string value(std::string_view name) const;
    [[nodiscard]] Strings list(std::string_view name) const;
    [[nodiscard]] bool is_on(std::string_view name) const;
};

/// A place that uv's settings name.
struct UvIndex {
    std::string name;
    std::string spelled;
    std::string location;  ///< A URL, or an absolute path.
    bool is_flat = false;
    Strings ignored_statuses{};  ///< After which uv goes on to the next index.
};

struct InstallerSettings {
    /// `source` is what is built, if that is known yet. uv's project is there, or else in the
    /// current folder. In the sandbox, a project's settings count only where they name indexes.
    InstallerSettings(const interpreters::TargetPython& python, const settings::Settings& own,
                      const std::string& source);

    bool is_confined;
    std::string installer;  ///< The one that the user has chosen, if any.
    os::Environment variables;
    ToolSettings pip;
    std::string venv_pip_conf;  ///< It need not exist.
    ToolSettings uv;
    std::vector<UvIndex> uv_indexes;
    std::string uv_project;  ///< The folder from which uv looks for a project's settings.
    /// A uv.toml with only what the project says about indexes; empty if it says nothing.
    std::string project_indexes;
    bool is_project_the_source = false;  ///< Whether those come from what is built.

    /// The files that constrain a build's requirements under either tool.
    [[nodiscard]] Strings build_constraints() const;

    /// Changes with the settings, and with the local files that they or `requirements` name.
    [[nodiscard]] std::string digest(const Strings& requirements = {}) const;

private:
    void read_pip();
    void read_uv(const std::string& source);
    void read_uv_file(const std::string& file, Scope scope);
    void read_uv_variables();
};

/// The canonical name. It does not throw, as installers take lines that are no valid requirement.
[[nodiscard]] std::string package_named_by(const std::string& requirement);

/// For the key of what may change at any time on another machine, and is asked again each hour.
[[nodiscard]] std::string this_hour();

}  // namespace pyext::sources
