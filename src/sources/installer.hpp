#pragma once

#include <functional>
#include <string>

#include "interpreters/target.hpp"
#include "os/process.hpp"

namespace pyext::sources {

/// `action`, followed by what the tool has said.
[[nodiscard]] Error tool_failure(const std::string& action, const os::Finished& finished);

/// The user's uv, or else a pip, which bring their own index settings.
class Installer {
public:
    /// Runs a command that may start builds. With `is_confined`, none of them is trusted.
    using RunTool = std::function<os::Finished(const Strings& argv, bool is_confined)>;

    Installer(interpreters::TargetPython target, RunTool run);

    [[nodiscard]] bool is_uv() const { return !uv_.empty(); }

    /// Into the environment of `python`. `options` are those that both tools have. Returns the exit
    /// status, and the tool's messages.
    [[nodiscard]] os::Finished install(const std::string& python, const Strings& options,
                                       const Strings& requirements) const;

    /// Puts the newest sdist that meets `requirement` into the empty `folder`, and runs none of it.
    /// False if the index has the package, but no such sdist. Throws `ErrorKind::exec`.
    [[nodiscard]] bool download_sdist(const std::string& requirement,
                                      const std::string& folder) const;
    /// The same for a file that a lock file names.
    void download(const std::string& url, const std::string& folder) const;

    /// In hexadecimal, by any algorithm of hashlib's.
    [[nodiscard]] std::string digest_of(const std::string& file,
                                        const std::string& algorithm) const;

    /// Changes with the variables and files from which the tools take their indexes.
    [[nodiscard]] static std::string settings_digest();

private:
    [[nodiscard]] Strings helper(const std::string& action) const;
    [[nodiscard]] bool download_with_uv(const std::string& requirement,
                                        const std::string& folder) const;

    interpreters::TargetPython target_;
    RunTool run_;
    std::string uv_;
};

}  // namespace pyext::sources
