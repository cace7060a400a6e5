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
    explicit FileAccesses(const FileLog& log);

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
    /// By compilers and linkers. A wrapper's own files, such as a log, are its own affair.
    std::set<std::string_view> written_by_toolchain;

    /// Whether a program took part that may read variables without asking the C library.
    bool has_wrapper = false;
    bool has_caching_launcher = false;
    bool has_remote_launcher = false;
    bool is_complete = true;
    bool read_clock = false;
    bool used_network = false;

    /// A path that is no longer as the command found it; no reason if there is none.
    [[nodiscard]] Why first_outdated(InputSnapshot& snapshot) const;
};

}  // namespace pyext::exec
