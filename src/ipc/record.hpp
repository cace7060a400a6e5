#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "ipc/journal.hpp"
#include "ipc/variables.hpp"
#include "os/environment.hpp"

namespace pyext::ipc {

/// What a build is to do.
struct Goal {
    enum class Kind : std::uint8_t { script, hook, archives, audit, last = audit };
    Kind kind = Kind::script;

    /// script: Python's arguments. hook: its name, then its config settings as a literal. archives:
    /// "sdist", "wheel" or both. audit: "wheel" or "metadata", then the script that the user has
    /// named, if any.
    Strings words{};
    std::size_t script_at = 0;  ///< Which of the words is the script, or `-c`.
    Strings config_settings{};  ///< Each as KEY=VALUE.
    std::string output{};       ///< The folder for the archives, or for a hook's result.
    /// Whether pyext stops at a missing build requirement. Otherwise that is a front end's to do.
    bool checks_requirements = false;
    bool is_output_named = true;  ///< By the user, so that it may be a link.
    /// For a hook: the backend, which if it is not pyext's is the project's own; and the caller's
    /// `sys.path`, if it may differ from a new interpreter's.
    std::string backend{};
    Strings import_path{};
};

/// Slots that unrelated processes share by locking a file.
struct Slots {
    std::string file{};
    unsigned count = 0;  ///< 0 if there are none to share.
};

/// How the launchers below a build's CMake, make or compiler wrapper work for it.
struct Launchers {
    Journal steps{};
    bool force = false;
    std::string package_folder{};
    std::string build_folder{};
    Strings environment_folders{};
};

/// What the processes of one attempt know about it. A process that starts a build tool publishes a
/// copy with `launchers`, and `pyext run` has one with only settings, slots and a journal.
struct Record {
    std::string folder{};  ///< That holds it.
    Journal journal{};
    os::Environment settings{};
    Slots slots{};

    Goal goal{};
    int python = 0;  ///< Its minor version.
    std::int64_t start_ns = 0;
    std::string archive{};  ///< An sdist that is still to be unpacked into `project`.
    std::string project{};
    std::string directory{};  ///< In which Python starts.
    /// In a private copy: what a path has before it that the user's file has not.
    std::string copy_prefix{};
    std::string copy_folder{};     ///< The top of a copy that reaches above `directory`.
    bool returns_outputs = false;  ///< The user has asked for a build in the original.

    bool may_repair = false;
    Journal originals{};  ///< If a retry may need the files that this attempt changes.
    Strings repairs{};    ///< See `repair::as_fields`.
    /// The accelerators that an earlier attempt's wheel would have been without, if it had gone on.
    Strings losses{};
    bool accepts_losses = false;  ///< Repairs have not brought them back.
    Strings hidden_modules{};     ///< Installed only in case a repair needs them.
    /// The words of the user's own `CFLAGS` and its relatives.
    Strings user_flags{};
    /// With `--isolated`: the requirements that the environment was made for.
    std::optional<Strings> installed{};
    /// Below a front end: the requirements that an earlier hook has asked it for,
    Strings answered{};
    bool has_installer = false;  ///< whether pyext can install more,
    /// and the environments that it has made for them, to go before and after the front end's.
    std::string packages_before{};
    std::string packages_after{};
    bool wants_inputs = false;

    std::optional<Launchers> launchers{};

    /// Nothing if the folder has none, as when its build has ended.
    [[nodiscard]] static std::optional<Record> in(const std::string& folder);
    [[nodiscard]] static std::optional<Record> find(const os::Environment& variables,
                                                    const char* name = build_variable) {
        return in(os::value_in(variables, name));
    }
    /// An empty one, with its journal in the same folder.
    [[nodiscard]] static Record for_folder(const std::string& folder);

    void publish() const;
};

}  // namespace pyext::ipc
