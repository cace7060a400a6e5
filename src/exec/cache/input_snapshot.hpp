#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "exec/cache/digest_cache.hpp"
#include "exec/command/action.hpp"
#include "exec/command/prefix_map.hpp"
#include "exec/command/reason.hpp"

namespace pyext::exec {

/// Stored as numbers: add to the end.
enum class DependencyKind : std::uint8_t {
    type,         ///< What is at a path, if anything.
    content,      ///< A file's digest.
    tool,         ///< The same, for a program or a library that it loads.
    listing,      ///< The names in a folder.
    program,      ///< Every file of that name on `PATH`, in order.
    alias,        ///< A path's real path.
    variable,     ///< One variable's digest.
    environment,  ///< The digest of all variables that could matter.
    place,        ///< The command's folder, and the mapped one in the subject, or else all.
    completions,  ///< The names in a folder that start like the subject's.
    processor,    ///< The model and features of this machine's.
    sameness,     ///< Which of several paths, one to a line, are one file, or have one time.
};
inline constexpr DependencyKind last_dependency_kind = DependencyKind::sameness;

/// Something that was true when a command ran, and must still be for its result to be right.
struct Dependency {
    DependencyKind kind = DependencyKind::type;
    std::string subject{};  ///< A path is relative to the command's folder.
    std::string value{};
    /// A shortcut: while the file has this status, it need not be read.
    os::FileStatus status{};

    bool operator==(const Dependency&) const = default;
};

/// Objects and sources that are not in place yet, and the files that hold their bytes meanwhile.
using Redirects = std::map<std::string, std::string>;

/// Establishes dependencies and checks them, by one and the same function. It looks at each path
/// once, so it shows one moment: make a new one whenever the script or a command has run.
/// Thread-safe.
class InputSnapshot {
public:
    InputSnapshot(std::shared_ptr<const Context> context, DigestCache& digests,
                  Redirects redirects = {});
    /// The same view, at a later moment.
    [[nodiscard]] InputSnapshot renewed() const { return {context_, *digests_, redirects_}; }

    [[nodiscard]] const Context& context() const { return *context_; }
    [[nodiscard]] const PrefixMap& prefixes() const { return roots_; }
    [[nodiscard]] const Redirects& redirects() const { return redirects_; }

    /// The file that has the bytes of `path`.
    [[nodiscard]] std::string locate(const std::string& path) const;
    [[nodiscard]] os::FileStatus status(const std::string& path);
    [[nodiscard]] Dependency inspect(DependencyKind kind, const std::string& subject = {});
    [[nodiscard]] toolchain::ProgramKind kind_of(const std::string& executable) const {
        return digests_->kind_of(context_->resolve(executable));
    }
    /// No reason if they all hold.
    [[nodiscard]] Why first_broken(const std::vector<Dependency>& dependencies);

private:
    /// From what it has seen already. The caller holds the lock.
    [[nodiscard]] bool is_known_to_hold(const Dependency& dependency) const;
    [[nodiscard]] Why check(const Dependency& dependency);
    [[nodiscard]] std::string find_programs(const std::string& name);
    [[nodiscard]] std::string sameness_of(const Strings& paths);
    [[nodiscard]] std::string environment_digest() const;

    std::shared_ptr<const Context> context_;
    DigestCache* digests_;
    Redirects redirects_;
    PrefixMap roots_;
    std::mutex lock_;
    std::unordered_map<std::string, os::FileStatus> statuses_;
    std::unordered_multimap<std::string, Dependency> held_;  ///< By subject.
};

/// Whether a variable is known to leave results alone, or is accounted for in another way.
[[nodiscard]] bool is_incidental_variable(std::string_view name);

}  // namespace pyext::exec
