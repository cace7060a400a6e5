#pragma once

#include <optional>
#include <string>

#include "os/environment.hpp"
#include "os/text.hpp"
#include "sandbox/policy/limits.hpp"
#include "sandbox/policy/own_cache.hpp"
#include "sandbox/policy/policy.hpp"
#include "sandbox/supervisor/supervisor.hpp"
#include "sandbox/workspace.hpp"

namespace pyext::sandbox {

/// What the user asked for. Nothing in it may come from the project.
struct Request {
    /// The folder, or the one file such as an sdist, to make a private copy of.
    std::string project;
    bool is_clean = false;  ///< The copy is without what earlier builds have left.
    std::string interpreter;
    /// Readable besides the system and the interpreter's environment, such as pyext's own files.
    Strings tools{};
    std::optional<Backend> backend{};  ///< Nothing: the first that works.
    Strings allow_read{};
    Strings allow_write{};
    Strings allow_env{};
    bool allow_network = false;
    Limits limits{};
    /// Hidden from the build. With `has_own_cache`, the project's own is kept below it.
    std::optional<std::string> trusted_cache{};
    bool has_own_cache = true;
    settings::Settings settings{};  ///< Those that are harmless inside are passed on.
};

struct Command {
    Strings argv;                 ///< The first word is an absolute path.
    std::string directory;        ///< As the build sees it.
    os::Environment variables{};  ///< Besides the usual ones.
};

/// A private copy of a project, in which commands run confined. Its files last as long as this
/// does; they are the build's, so read them only through untrusted_files.hpp.
class Sandbox {
public:
    /// Makes the copy. Throws `ErrorKind::usage` for a path that cannot be allowed.
    explicit Sandbox(Request request);

    /// The real path of what was copied.
    [[nodiscard]] const std::string& project() const { return request_.project; }
    [[nodiscard]] const std::string& interpreter() const { return request_.interpreter; }
    [[nodiscard]] const Workspace& workspace() const { return workspace_; }
    [[nodiscard]] const Limits& limits() const { return request_.limits; }
    [[nodiscard]] const settings::Settings& settings() const { return request_.settings; }
    [[nodiscard]] const Policy& policy() const { return policy_; }
    /// The copy of a real path in the project. Any other path is returned as it is.
    [[nodiscard]] std::string inside(const std::string& real_path) const;

    /// The entries of a search path that the build can use, with those in the project moved to the
    /// copy. Landlock hides no names, so an entry out of reach could shadow a later one.
    [[nodiscard]] Strings reachable(const Strings& entries) const;

    /// Throws `ErrorKind::usage`, saying what to enable, if no back end can keep the promise.
    [[nodiscard]] Outcome run(const Command& command, const Listeners& listeners = {}) const;

private:
    void grant_reading(const Strings& paths);
    void grant_allowed(const Strings& paths, Access access, std::string_view flag);
    void grant_own_cache(const std::string& identity);
    void make_copy();
    [[nodiscard]] os::Environment environment_for(const Command& command) const;

    Request request_;
    Workspace workspace_;
    Policy policy_;
    os::Descriptor refusing_filter_;
    std::unique_ptr<store::HeldFolder> own_cache_;
};

/// Throws `ErrorKind::usage` if `path` is spelled as part of `project` but leads out of it: the
/// project, and not the user, would be choosing the place.
void require_no_link_out(const std::string& path, const std::string& project);

}  // namespace pyext::sandbox
