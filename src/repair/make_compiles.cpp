#include "repair/make_compiles.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "exec/command/child.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/compile_repairs.hpp"
#include "toolchain/shell.hpp"

namespace pyext::repair {
namespace {

/// Also with a target before it or a version after it, as in `x86_64-linux-gnu-gcc-15`.
bool is_compiler_name(std::string_view program) {
    const std::string name = path::basename(program);
    Strings parts = text::split(name, "-");
    if (parts.size() > 1 && text::to_integer(parts.back())) {
        parts.pop_back();
    }
    return text::is_among(parts.back(), {"cc", "gcc", "clang", "c++", "g++", "clang++"});
}

bool is_make_or_script(std::string_view program) {
    return text::is_among(path::basename(program), {"make", "gmake", "configure"}) ||
           program.ends_with(".sh");
}

/// A build writes its probes itself, and they are short.
bool is_fresh_probe(const Strings& argv, const Attempt& attempt) {
    constexpr std::uint64_t longest_probe = 4096;
    const os::FileStatus source = os::status(compiled_source(argv).value_or(""));
    return source.modified_ns >= attempt.state().first_start_ns && source.size < longest_probe;
}

/// Runs a probe as it is, but that an old `configure` tries the compiler on `main()` without a
/// type.
[[noreturn]] void become_probe(Strings argv) {
    if (text::is_among("conftest.c", argv) && !text::contains(path::basename(argv[0]), "++")) {
        argv.emplace_back("-Wno-error=implicit-int");
    }
    os::replace_process(argv);
}

}  // namespace

bool may_start_compiler(const Strings& argv) {
    Strings words = argv;
    if (toolchain::is_shell_line(argv)) {
        words.clear();
        for (const toolchain::ShellWord& word : toolchain::written_words(argv[2])) {
            words.emplace_back(text::strip(word.text, "'\""));
        }
    }
    // Any word may be the program, after `sh`, `env` or `cd`.
    return std::ranges::any_of(words, is_make_or_script) ||
           (std::ranges::any_of(words, is_compiler_name) &&
            (text::is_among("-c", words) || text::is_among("-o", words)));
}

void use_compiler_stand_ins(os::Launch& launch, const std::string& folder, const std::string& pyext,
                            const Attempt& attempt) {
    os::Environment& variables = *launch.environment;
    const std::string search_path = os::value_in(variables, "PATH");
    const auto write = [&](const std::string& compiler) {
        const std::string file = path::join(folder, path::basename(compiler));
        // With the earlier PATH, a wrapper such as ccache cannot come back here.
        os::publish_file(file,
                         fmt::format("#!/bin/sh\nPATH={} {}={} exec {} repair-compile {} \"$@\"\n",
                                     toolchain::shell_quoted(search_path), Attempt::variable,
                                     toolchain::shell_quoted(attempt.state().encode()),
                                     toolchain::shell_quoted(pyext),
                                     toolchain::shell_quoted(path::absolute(compiler))),
                         0755);
    };
    os::make_directories(folder);
    const Strings places = text::split(search_path, ":");
    for (const std::string& place : places | std::views::reverse) {
        for (const std::string& name : os::list_names(place)) {
            if (is_compiler_name(name) && os::is_executable_file(path::join(place, name))) {
                write(path::join(place, name));
            }
        }
    }
    for (const char* const name : {"CC", "CXX"}) {
        const std::string value = os::value_in(variables, name);
        const std::string program(text::partition(value, " ").before);
        if (path::is_absolute(program) && is_compiler_name(program)) {
            write(program);
            variables[name] = value.substr(program.rfind('/') + 1);
        }
    }
    variables["PATH"] = folder + ":" + search_path;
}

int run_repaired_compile(Strings argv, Attempt& attempt) {
    if (is_like_a_probe(argv) || is_fresh_probe(argv, attempt)) {
        become_probe(std::move(argv));
    }
    while (true) {
        const Strings prepared = attempt.prepare(argv);
        exec::Cancel cancel;
        const exec::ProcessResult ended =
            exec::run_child({.argv = prepared}, exec::Streams::captured, cancel);
        if (ended.status <= 0 || !attempt.mend(prepared, ended.errors, true)) {
            os::write_fully(STDOUT_FILENO, ended.output);
            os::write_fully(STDERR_FILENO, ended.errors);
            return ended.status < 0 ? 1 : ended.status;
        }
    }
}

}  // namespace pyext::repair
