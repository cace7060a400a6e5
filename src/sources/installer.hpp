#pragma once

#include <functional>
#include <optional>
#include <string>

#include "interpreters/target.hpp"
#include "os/process.hpp"
#include "sources/indexes.hpp"
#include "sources/links.hpp"

namespace pyext::sources {

/// `action`, followed by what the tool has said.
[[nodiscard]] Error tool_failure(const std::string& action, const os::Finished& finished);

/// The user's uv or pip: the one that their settings are for.
class Installer {
public:
    /// Runs a command that may start builds.
    using RunTool = std::function<os::Finished(const Strings& argv)>;

    Installer(interpreters::TargetPython target, InstallerSettings settings, RunTool run);

    [[nodiscard]] const InstallerSettings& settings() const { return settings_; }

    /// The first call may start uv. Throws `ErrorKind::usage` if the settings leave a doubt.
    [[nodiscard]] const Indexes& indexes() const;

    /// Into the environment of `python`. `options` are those that both tools have. Returns the exit
    /// status, and the tool's messages.
    [[nodiscard]] os::Finished install(const std::string& python, const Strings& options,
                                       const Strings& requirements) const;
    /// Throws the error of an index that does not answer for one of `requirements`. pip reports
    /// that as a package that does not exist.
    void check_indexes(const Strings& requirements) const;

    /// Asks the indexes, and downloads nothing. `options` and `hashes` are those of a `Target`.
    /// Throws `ErrorKind::exec`, also if there is no such release.
    [[nodiscard]] Release find_release(const std::string& requirement,
                                       const ReleaseOptions& options = {},
                                       const Strings& hashes = {}) const;
    /// Whether the Python can install one of the wheels with these file names.
    [[nodiscard]] bool can_install_any(const Strings& wheels) const;
    /// The content of a requirements file on a server.
    [[nodiscard]] std::string download_list(const std::string& url) const;

    /// Puts the newest sdist that meets `requirement` into the empty `folder`, and runs none of it.
    /// False if the index has the package, but no such sdist. Throws `ErrorKind::exec`.
    [[nodiscard]] bool download_sdist(const std::string& requirement,
                                      const std::string& folder) const;
    /// The same for a file that a lock file names.
    void download(const std::string& url, const std::string& folder) const;

    /// In hexadecimal, by an algorithm that `is_hash_algorithm` accepts.
    [[nodiscard]] std::string digest_of(const std::string& file,
                                        const std::string& algorithm) const;

    /// The output of `_fetch.py links`. Once `indexes` is known, any thread may call it.
    [[nodiscard]] std::string list_links(const std::string& name) const;
    /// The start of `uv pip ACTION`, which needs the folder `scratch`. The first word is empty if
    /// there is no uv.
    [[nodiscard]] Strings uv_command(const std::string& action, const std::string& python,
                                     const std::string& scratch) const;
    [[nodiscard]] os::Finished run(const Strings& argv) const { return run_(argv); }

private:
    [[nodiscard]] Indexes find_indexes() const;
    /// Runs `_fetch.py` with the user's credentials and network settings, and `more` such fields.
    [[nodiscard]] os::Finished fetch(const Strings& arguments, const Strings& more) const;

    interpreters::TargetPython target_;
    InstallerSettings settings_;
    RunTool run_;
    mutable std::optional<Indexes> indexes_;
};

/// It makes an installer only when a requirements file is read.
[[nodiscard]] ListContext list_context_for(const std::function<Installer()>& installer);

}  // namespace pyext::sources
