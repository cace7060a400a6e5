#include "driver/launch.hpp"

#include <unistd.h>

#include <algorithm>

#include "driver/preload.hpp"
#include "exec/command/child.hpp"
#include "exec/executor.hpp"
#include "exec/nested/wrapped_job.hpp"
#include "exec/trace/file_log.hpp"
#include "exec/trace/watched_command.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/supervise.hpp"
#include "repair/command_repairer.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/output_review.hpp"
#include "takeover/protocol.hpp"
#include "toolchain/invocation.hpp"
#include "toolchain/shell.hpp"

namespace pyext::driver {
namespace {

int status_after(const std::optional<exec::Failure>& failure) {
    if (failure && (failure->status.value_or(-1) < 0 || failure->was_killed)) {
        log::write(log::Level::error, "pyext: " + failure->message);
    }
    return failure ? std::max(failure->status.value_or(1), 1) : 0;
}

std::optional<ipc::Record> outer_build() {
    remove_preload(takeover::make_library);
    const auto record = ipc::Record::find(os::current_environment());
    return record && record->launchers ? record : std::nullopt;
}

/// For several sources at once, say. The executor would not keep the errors of such a command.
std::optional<exec::Failure> run_uncached(const Strings& argv, exec::Cancel& cancel) {
    const exec::ProcessResult ended =
        exec::run_child({.argv = argv}, exec::Streams::captured, cancel);
    os::write_fully(STDOUT_FILENO, ended.output);
    log::relay(ended.errors);
    if (ended.status == 0) {
        return std::nullopt;
    }
    return exec::Failure{.argv = argv, .status = std::max(ended.status, 1), .errors = ended.errors};
}

/// The cache would replace the link, where a compiler writes through it.
bool writes_to_symlink(const Strings& argv) {
    const auto flag = std::ranges::find(argv, "-o");
    return argv.end() - flag > 1 && os::is_symlink(flag[1]);
}

int run_with_repairs(const ipc::Record& outer, const Strings& argv) {
    const auto executor = exec::Executor::joining(outer);
    const auto context = executor->prepare(exec::Context::current());
    repair::CommandRepairer repairer(outer, outer.launchers->package_folder);
    while (true) {
        const Strings prepared = repairer.prepare(argv, true);
        exec::Cancel cancel;
        const auto failure =
            repair::fortran_source(prepared) || writes_to_symlink(prepared) ||
                    (toolchain::analyse(prepared).kind == toolchain::Invocation::Kind::other &&
                     repair::compiled_source(prepared))
                ? run_uncached(prepared, cancel)
                : executor->run({prepared}, context, cancel);
        if (failure) {
            if (!repairer.repairs(prepared, failure->errors, true)) {
                return status_after(failure);
            }
        } else if (const auto [is_repaired, refusal] = repairer.review(prepared);
                   !refusal.empty()) {
            log::write(log::Level::error, "pyext: " + refusal);
            return 1;
        } else if (!is_repaired) {
            return 0;
        }
    }
}

/// Nothing if `accepts` declines the command.
template <typename Accepts>
std::optional<int> run_if(const ipc::Record& outer, const Strings& argv, Accepts accepts) {
    const auto executor = exec::Executor::joining(outer);
    const exec::Action action{argv, executor->prepare(exec::Context::current())};
    if (!accepts(executor->parse(action))) {
        return std::nullopt;
    }
    exec::Cancel cancel;
    return status_after(executor->run({argv}, action.context, cancel));
}

/// A compiler behaves by the name that it is given, and finds its parts from that.
bool is_named_truly(const std::string& file, const Strings& argv) {
    return path::real(os::find_program(argv.front()).value_or("")) == path::real(file);
}

[[noreturn]] void become(const std::string& file, const Strings& argv) {
    ::execv(file.c_str(), os::c_array(argv).data());
    throw os::cannot_start(file, errno);
}

/// A build writes its probes itself, and they are short.
bool is_fresh_probe(const Strings& argv, const ipc::Record& attempt) {
    constexpr std::uint64_t longest_probe = 4096;
    const os::FileStatus source = os::status(repair::compiled_source(argv).value_or(""));
    return source.changed_ns > attempt.start_ns && source.size < longest_probe;
}

/// As `/dev/stdin` or `/dev/fd/63`, which only this very process can read.
bool names_a_stream(const std::string& word) {
    return text::contains(word, "/dev/std") || text::contains(word, "/dev/fd/") ||
           text::contains(word, "/proc/self/");
}

}  // namespace

int launch(Strings argv) {
    // CMake remembers its launcher, and may be run again by hand.
    if (const auto outer = outer_build()) {
        return run_with_repairs(*outer, argv);
    }
    become(os::find_program(argv.front()).value_or(argv.front()), argv);
}

int launch_intercepted(const std::string& file, Strings argv) {
    const auto outer = outer_build();
    if (!outer || !is_named_truly(file, argv)) {
        become(file, argv);
    }
    const bool is_probe = repair::is_like_a_probe(argv);
    if (repair::has(repair::from_fields(outer->repairs), repair::Id::make_compiles)) {
        if (!is_probe && !is_fresh_probe(argv, *outer)) {
            return run_with_repairs(*outer, argv);
        }
        // An old `configure` tries the compiler on `main()` without a type.
        if (text::is_among("conftest.c", argv) && !text::contains(path::basename(argv[0]), "++")) {
            argv.emplace_back("-Wno-error=implicit-int");
        }
    } else if (!is_probe && !repair::fortran_source(argv) &&
               std::ranges::none_of(argv, names_a_stream)) {
        // Old code may compile, and then overwrite memory.
        if (outer->may_repair && repair::may_include_python(argv) &&
            !is_fresh_probe(argv, *outer)) {
            return run_with_repairs(*outer, argv);
        }
        const auto is_wanted = [&](const exec::ParsedCommand& command) {
            const bool is_known = watches_all_compiles(*outer)
                                      ? command.is_compile() || command.is_link()
                                      : command.is_compile() && !command.refusal;
            return is_known && !os::is_symlink(command.output());
        };
        if (const auto status = run_if(*outer, argv, is_wanted)) {
            return *status;
        }
    }
    if (watches_all_compiles(*outer) && std::ranges::none_of(argv, names_a_stream)) {
        const auto executor = exec::Executor::joining(*outer);
        return os::pass_on(exec::run_watched(argv, *executor->prepare(exec::Context::current())));
    }
    become(file, argv);
}

int launch_wrapped(const std::string& folder, const std::string& log, const std::string& file,
                   const Strings& argv) {
    const exec::WrappedJob job(folder);
    const std::string preloads = os::get_variable("LD_PRELOAD").value_or("");
    if (const auto outer = job.build(); outer && is_named_truly(file, argv)) {
        remove_preload(exec::logger_name);
        if (const auto status =
                run_if(*outer, argv, std::bind_front(&exec::WrappedJob::accept, job))) {
            return *status;
        }
    }
    os::set_variable("LD_PRELOAD", preloads);
    os::set_variable(ipc::file_log_variable, log);
    os::set_variable(ipc::declined_variable, "1");
    become(file, argv);
}

bool watches_all_compiles(const ipc::Record& attempt) {
    // A rebuild on import traces the script's children itself, and has another goal.
    return attempt.wants_inputs && attempt.goal.kind == ipc::Goal::Kind::archives;
}

Compiles compiles_of(const Strings& argv) {
    Strings words = argv;
    if (toolchain::is_shell_line(argv)) {
        words.clear();
        for (const toolchain::ShellWord& word : toolchain::written_words(argv[2])) {
            words.emplace_back(text::strip(word.text, "'\""));
        }
    }
    // Any word may be the program, after `sh`, `env` or `cd`.
    const auto has_word = [&](const auto& test) { return std::ranges::any_of(words, test); };
    if (has_word([](const auto& word) {
            return text::is_among(path::basename(word), {"make", "gmake"});
        })) {
        return Compiles::by_make;
    }
    const bool has_script = has_word([](const std::string& word) {
        return path::basename(word) == "configure" || word.ends_with(".sh");
    });
    const bool has_compile = has_word(takeover::is_compiler_name) &&
                             (text::is_among("-c", words) || text::is_among("-o", words));
    return has_script || has_compile ? Compiles::by_script : Compiles::none;
}

}  // namespace pyext::driver
