#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ipc/journal.hpp"
#include "os/environment.hpp"
#include "os/text.hpp"
#include "settings/settings.hpp"

namespace pyext::exec {

/// The settings that govern jobs.
struct Options {
    std::optional<unsigned> jobs{};         ///< pyext's own `-j`.
    std::optional<std::uint64_t> memory{};  ///< What all jobs together may use, in bytes.
    bool force = false;                     ///< Write the cache, but do not read it.
    bool explain = false;
    bool portable_paths = false;
    bool precompiled_headers = true;
    bool fast = false;
    Strings launcher{};
    std::string trace_file{};
    std::string compile_commands_file{};

    [[nodiscard]] static Options of(const settings::Settings& settings);
};

/// What a command inherits, captured when it is issued: the script may change all of it while the
/// command waits or runs.
struct Context {
    std::string directory{};  ///< Absolute.
    os::Environment environment{};
    Options options{};                       ///< The executor fills these in.
    std::optional<unsigned> foreign_jobs{};  ///< `MAX_JOBS` or `CMAKE_BUILD_PARALLEL_LEVEL`.
    std::string build_folder{};              ///< Mapped by `--portable-paths`; usually `directory`.
    Strings environment_folders{};           ///< The build environment, mapped likewise.
    std::string copy_folder{};  ///< Where pyext has copied a tree that reaches above it; likewise.
    /// For pyext's own files. It stays the same if the script changes `TMPDIR`, since the script
    /// may list or remove that folder.
    std::string temporary_folder{};
    ipc::Journal input_journal{};     ///< For rebuilding on import.
    bool has_colours = false;         ///< Errors go to a terminal that shows them.
    bool is_audited = false;          ///< Nobody will debug what is built.
    bool passes_descriptors = false;  ///< In a launcher, where they are the build tool's.
    /// The `depends` of the extension being built. Only there does setuptools skip what is up to
    /// date.
    std::optional<Strings> depends{};
    std::string package_folder{};  ///< Holds the file logger; empty if there is none.
    std::string python_version{};  ///< `sys.version`; empty below a build tool.

    /// This process's folder and variables.
    [[nodiscard]] static Context current();

    /// Empty if it is unset.
    [[nodiscard]] std::string variable(std::string_view name) const;
    /// `path` as the command would find it.
    [[nodiscard]] std::string resolve(std::string_view path) const;
    /// What compilers record as their folder: `PWD` if that leads to `directory`.
    [[nodiscard]] std::string logical_directory() const;
    /// `temporary_folder`, or `/tmp` if that is none.
    [[nodiscard]] std::string temporary_directory() const;
};

struct Action {
    Strings argv;
    std::shared_ptr<const Context> context;
};

}  // namespace pyext::exec
