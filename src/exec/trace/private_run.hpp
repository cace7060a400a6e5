#pragma once

#include <optional>
#include <string>

#include "exec/driver/driver_job.hpp"
#include "exec/schedule/link_slots.hpp"
#include "exec/trace/file_accesses.hpp"
#include "exec/trace/file_log.hpp"
#include "os/temporary.hpp"

namespace pyext::exec {

inline constexpr std::string_view logger_name = "libpyext_trace.so";
inline constexpr std::string_view opening_name = "pyext-opening.h";

/// A precompiled header, ready to be used.
struct Precompiled {
    std::string file;
    std::vector<Dependency> dependencies;
};

/// One run of a compile or link, traced, and with its outputs in a folder of its own. So a guess
/// shows nothing, and another build in the same tree cannot slip its bytes into the cache.
class PrivateRun {
public:
    /// Makes its folder inside `parent`. Throws if that, or the log, cannot be made.
    PrivateRun(const ParsedCommand& command, const std::string& parent, const Redirects& redirects);

    /// Makes the run compile the command's opening, in place of its source.
    void make_header();
    void use_header(const Precompiled& header, const InputSnapshot& snapshot);
    /// Keeps the run from anything that the script could notice.
    void make_speculative();
    /// Has `driver` make the outputs, in the place of the command's own program.
    void use_driver(Driver driver);
    /// They must outlast the run.
    void use_slots(const LinkSlots& slots) { slots_ = &slots; }

    /// `snapshot` is the one from which `key` was made.
    [[nodiscard]] TracedRun run(const Key& key, const InputSnapshot& snapshot, Cancel& cancel);

    /// From any thread, while it runs: an input that has changed since it was read, if any.
    [[nodiscard]] Why first_outdated(InputSnapshot& snapshot) const;

private:
    [[nodiscard]] std::string write_opening(std::string_view code);
    /// The compiler gets `code` when it opens the source, and so looks for includes beside that.
    std::string replace_source(std::string_view code);
    void complete_argv(const InputSnapshot& snapshot);
    [[nodiscard]] os::Launch launch() const;
    [[nodiscard]] std::string without_traces(const std::string& text) const;
    [[nodiscard]] FileAccesses accesses(const InputSnapshot& snapshot) const;
    [[nodiscard]] Why collect_outputs(Result& result) const;
    void add_header_dependencies(TracedRun& traced, InputSnapshot& snapshot) const;

    ParsedCommand command_;
    Strings argv_;
    os::TemporaryDirectory folder_;
    std::string own_;
    std::string output_;
    std::string rules_;  ///< Where the compiler puts its dependency file unless told otherwise.
    std::string logger_;
    FileLog log_;
    Strings extra_words_;
    std::optional<Precompiled> header_;
    std::optional<os::FileStatus> source_status_;  ///< Of the real one, if it is replaced.
    Driver driver_;
    const LinkSlots* slots_ = nullptr;
    bool makes_header_ = false;
    bool is_speculative_ = false;
};

/// Runs the command's command as `launch` has it, through a response file if it is too long.
[[nodiscard]] ProcessResult run_command(os::Launch launch, const ParsedCommand& command,
                                        Cancel& cancel,
                                        const std::function<void()>& meanwhile = {});

/// The tracer for `context`, or a link to it in `folder` if `LD_PRELOAD` cannot spell its path.
[[nodiscard]] std::string tracer_path(const Context& context, const std::string& folder);

}  // namespace pyext::exec
