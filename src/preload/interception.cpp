#include "preload/interception.hpp"

#include <alloca.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "preload/recorder.hpp"

namespace pyext::preload {
namespace {

bool is_script() {
    std::array<char, 2> start{};
    const auto file = ::syscall(SYS_openat, AT_FDCWD, started_file(), O_RDONLY | O_CLOEXEC);
    const bool is_read = ::syscall(SYS_read, file, start.data(), start.size()) == 2;
    ::syscall(SYS_close, file);
    return is_read && start[0] == '#' && start[1] == '!';
}

/// Only a first sieve, which saves starting the launcher for `cp` and the like.
bool may_be_compiler(const LogHeader& log, int count, char** argv) {
    bool has_output_flag = false;
    bool names_output = false;
    for (int index = 1; index < count; ++index) {
        const std::string_view word = argv[index];
        has_output_flag |= word.starts_with("-o");
        names_output |= word.ends_with(log.output_name.data());
    }
    return has_output_flag && names_output && !is_script();
}

void become_launcher(const LogHeader& log, int count, char** argv) {
    constexpr std::size_t most_own_words = 16;
    std::size_t variable_count = 0;
    while (environ[variable_count] != nullptr) {
        ++variable_count;
    }
    const std::size_t word_count = most_own_words + static_cast<std::size_t>(count);
    auto* const words =
        static_cast<const char**>(alloca((word_count + variable_count + 1) * sizeof(char*)));
    const char** next = words;
    for (const char* word = log.launcher.data(); *word != '\0'; word += std::strlen(word) + 1) {
        *next++ = word;
    }
    const char* const log_value = find_variable(ipc::file_log_variable);
    *next++ = log_value;
    *next++ = started_file();
    for (int index = 0; index <= count; ++index) {
        *next++ = argv[index];
    }
    // What the launcher reads is no input of the wrapper's, so it does not get the log.
    const char** const variables = next;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (*entry != log_value - std::strlen(ipc::file_log_variable) - 1) {
            *next++ = *entry;
        }
    }
    *next = nullptr;
    note(Operation::launched);
    ::syscall(SYS_execve, words[0], words, variables);
    note(Operation::launch_failed);
}

}  // namespace

const char* started_file() {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
}

void intercept(const LogHeader& log, int count, char** argv) {
    if (log.forbids_scripts && is_script()) {
        ::_exit(1);
    }
    if (find_variable(ipc::declined_variable) != nullptr) {
        ::unsetenv(ipc::declined_variable);
    } else if (log.launcher[0] != '\0' && may_be_compiler(log, count, argv)) {
        become_launcher(log, count, argv);
    }
}

}  // namespace pyext::preload
