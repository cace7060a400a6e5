#pragma once

#include <optional>
#include <set>

#include "driver/build.hpp"
#include "sources/installer.hpp"
#include "store/kept_folders.hpp"

namespace pyext::driver {

/// Where an attempt finds its packages.
struct Environment {
    interpreters::TargetPython python;
    /// Those that select an isolated one. `PATH` has only what goes before the usual folders.
    os::Environment variables{};
};

/// The target's own environment, or with `--isolated`, ones that have just what is asked for.
class Environments {
public:
    explicit Environments(const BuildRequest& request) : request_(request) {}

    /// It lasts as long as this does. Throws if the requirements cannot be installed.
    [[nodiscard]] Environment for_requirements(const Strings& requirements);

private:
    void fill(const std::string& folder, const sources::Installer& installer,
              const Strings& requirements);

    const BuildRequest& request_;
    std::optional<store::KeptFolders> kept_;
    std::set<std::string> relaxed_;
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

}  // namespace pyext::driver
