#pragma once

#include <optional>

#include "driver/attempts.hpp"
#include "driver/build.hpp"
#include "driver/front_end.hpp"
#include "sources/installer.hpp"
#include "store/kept_folders.hpp"

namespace pyext::driver {

/// Where an attempt finds its packages.
struct Environment {
    interpreters::TargetPython python;
    /// Those that select an isolated one. `PATH` has only what goes before the usual folders.
    os::Environment variables{};
    /// Below a front end: environments whose packages go before and after those of its own.
    std::string packages_before{};
    std::string packages_after{};
};

/// The target's own environment, or with `--isolated`, ones that have just what is asked for.
class Environments {
public:
    explicit Environments(const BuildRequest& request);

    /// It lasts as long as this does. Throws if the requirements cannot be installed.
    [[nodiscard]] Environment for_requirements(const Strings& requirements);

    /// The same, with the plan's repairs. Throws `UnusablePin` for a pin that it has yet to drop.
    [[nodiscard]] Environment for_plan(const Plan& plan);

    /// Whether pyext can add to the environment that a front end has made for this build.
    [[nodiscard]] bool has_front_end() const { return front_end_.has_value(); }

private:
    enum class Pins : bool { trusted, tried };

    void fill(const std::string& folder, const sources::Installer& installer,
              const Strings& requirements, Pins pins);
    [[nodiscard]] Environment isolated(const Strings& requirements, Pins pins);

    const BuildRequest& request_;
    std::optional<store::KeptFolders> kept_;
    std::optional<FrontEnd> front_end_;
};

/// Whatever it builds from source is built by pyext, and confined if `settings` say so.
[[nodiscard]] sources::Installer installer_for(const interpreters::TargetPython& python,
                                               const settings::Settings& settings,
                                               const std::string& source = {});

/// For the requirements that a confined build asks for. They are installed outside the sandbox, so
/// this throws for one that names a URL or a file.
[[nodiscard]] Strings checked_requirements(const Strings& lines);

/// The entries of `PATH` and `PYTHONPATH` that lie in a front end's build environment, each with
/// the folder of that.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> front_end_environments();

/// The isolated environment that a front end has made for this build; empty if there is none that
/// lies apart from the project.
[[nodiscard]] std::string front_end_folder(const BuildRequest& request);

}  // namespace pyext::driver
