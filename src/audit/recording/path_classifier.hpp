#pragma once

#include <cstdint>
#include <string>

#include "audit/recording/temporary_names.hpp"
#include "sandbox/sandbox.hpp"

namespace pyext::audit {

enum class Zone : std::uint8_t {
    project,
    above_project,  ///< In the copied tree, which `--project-root` has made larger.
    scratch,        ///< The build's `TMPDIR` and the like.
    system,         ///< Readable: the toolchain, Python, and what the user has allowed.
    shared_temporary,
    home,  ///< The decoy, or anybody's real one.
    outside,
};

/// Tells what a path in the sandbox means to the project, and how a report spells it.
class PathClassifier {
public:
    /// `tree` is the copy, or where an sdist is unpacked.
    PathClassifier(const sandbox::Sandbox& box, const std::string& tree)
        : box_(box), tree_(tree), project_(tree) {}

    void set_layout(std::string tree, std::string project);
    [[nodiscard]] const std::string& project() const { return project_; }

    [[nodiscard]] Zone zone_of(const std::string& real) const;
    /// What follows the home folder in a path of that zone.
    [[nodiscard]] std::string below_home(const std::string& real) const;
    /// The path that the script's `text` would mean, from the project's folder.
    [[nodiscard]] std::string resolve(const std::string& text) const;
    /// Whether the file that a path out of reach stands for exists.
    [[nodiscard]] bool exists_outside(const std::string& real) const;

    /// Relative to the project, or from "~" or "$TMPDIR", where it can be: the same in every run.
    [[nodiscard]] std::string show_path(const std::string& real) const;
    /// The same for the paths inside a flag or a command.
    [[nodiscard]] std::string show_text(std::string text) const;

    void note_temporary(const std::string& name);
    /// Without the names that differ from run to run.
    [[nodiscard]] std::string steady(std::string_view text) const;

private:
    const sandbox::Sandbox& box_;
    std::string tree_;
    std::string project_;
    TemporaryNames temporaries_;
};

/// Whether people keep secrets at this path.
[[nodiscard]] bool holds_credentials(std::string_view path);

}  // namespace pyext::audit
