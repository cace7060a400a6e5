#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "exec/cache/input_snapshot.hpp"
#include "exec/command/reason.hpp"
#include "exec/trace/file_log.hpp"

namespace pyext::exec {

/// A file log, summed up: what a command took from the world, without its own temporary files.
/// It points into the log.
struct FileAccesses {
    using KindOf = std::function<toolchain::ProgramKind(const std::string& executable)>;
    FileAccesses(const FileLog& log, const KindOf& kind_of);

    struct Use {
        /// The most telling of `loaded`, `read`, `listed` and `probed`.
        preload::Operation operation = preload::Operation::probed;
        bool was_found = false;
        bool was_missing = false;
        bool was_fresh = false;
        bool has_varied = false;  ///< It was opened twice, with different statuses.
        os::FileStatus status{};
    };

    std::map<std::string_view, Use> uses;
    std::map<std::string_view, std::string_view> real_paths;
    std::set<std::string_view> variables;
    std::set<std::string_view> searched_programs;
    std::set<std::string_view> executables;
    std::set<std::string_view> written;
    /// By compilers and linkers, as opposed to a wrapper that keeps a log.
    std::set<std::string_view> written_by_toolchain;

    /// The first program that is no known part of a toolchain, of which the log cannot tell all.
    std::string_view unknown_program;
    bool is_complete = true;
    bool read_clock = false;
    bool used_network = false;

    /// Drops the paths that start with one of `prefixes`.
    void forget(const Strings& prefixes);
    /// A path that is no longer as the command found it; no reason if there is none.
    [[nodiscard]] Why first_outdated(InputSnapshot& snapshot) const;
};

}  // namespace pyext::exec
