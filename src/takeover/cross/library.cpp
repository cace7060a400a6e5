// The library that pyext preloads into a cross build. Every script and build tool then takes this
// machine for the target: `uname` names that, and its programs run, through the emulator.

#include <alloca.h>
#include <elf.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "ipc/variables.hpp"
#include "preload/hooking.hpp"

extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace pyext::takeover {
namespace {

// The tracer must not take any of this for a compiler's input, so no function that it hooks is
// used.
const char* unseen_variable(const char* name) {
    const std::size_t length = std::strlen(name);
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return nullptr;
}

bool is_foreign(const char* program) {
    const int saved = errno;
    Elf64_Ehdr header{};
    const long file = ::syscall(SYS_openat, AT_FDCWD, program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        ::syscall(SYS_read, file, &header, sizeof(header));
        ::syscall(SYS_close, file);
    }
    errno = saved;
    return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_machine != __ehdr_start.e_machine;
}

/// Calls `start` with the program and the arguments that are really to run. It may be in a vfork.
template <typename Start>
int start_emulated(const char* program, char* const* argv, Start start) {
    const char* const emulator = unseen_variable(ipc::emulator_variable);
    if (emulator == nullptr || argv == nullptr || argv[0] == nullptr || !is_foreign(program)) {
        return start(program, argv);
    }
    std::size_t count = 0;
    while (argv[count] != nullptr) {
        ++count;
    }
    auto** const words = static_cast<const char**>(alloca((count + 2) * sizeof(char*)));
    words[0] = emulator;
    words[1] = program;
    for (std::size_t at = 1; at <= count; ++at) {
        words[at + 1] = argv[at];
    }
    return start(emulator, const_cast<char* const*>(words));
}

/// For a function that searches `PATH`, where no program that a build has made is expected.
template <typename Start>
int start_searched(const char* program, char* const* argv, Start start) {
    return std::strchr(program, '/') == nullptr ? start(program, argv)
                                                : start_emulated(program, argv, start);
}

}  // namespace

PYEXT_HOOK(int, uname, (utsname * system)) {
    const int status = PYEXT_HIDDEN(uname)(system);
    const char* const machine = unseen_variable(ipc::machine_variable);
    if (status == 0 && machine != nullptr && std::strlen(machine) < sizeof(system->machine)) {
        std::memcpy(system->machine, machine, std::strlen(machine) + 1);
    }
    return status;
}

PYEXT_HOOK(int, execv, (const char* program, char* const* argv)) {
    return start_emulated(program, argv, PYEXT_HIDDEN(execv));
}

PYEXT_HOOK(int, execvp, (const char* program, char* const* argv)) {
    return start_searched(program, argv, PYEXT_HIDDEN(execvp));
}

PYEXT_HOOK(int, execve, (const char* program, char* const* argv, char* const* variables)) {
    return start_emulated(program, argv, [&](const char* file, char* const* words) {
        return PYEXT_HIDDEN(execve)(file, words, variables);
    });
}

#define PYEXT_EMULATED_SPAWN(name, how)                                                            \
    PYEXT_HOOK(int, name,                                                                          \
               (pid_t * child, const char* program, const posix_spawn_file_actions_t* actions,     \
                const posix_spawnattr_t* attributes, char* const* argv, char* const* variables)) { \
        return how(program, argv, [&](const char* file, char* const* words) {                      \
            return PYEXT_HIDDEN(name)(child, file, actions, attributes, words, variables);         \
        });                                                                                        \
    }

PYEXT_EMULATED_SPAWN(posix_spawn, start_emulated)
PYEXT_EMULATED_SPAWN(posix_spawnp, start_searched)

}  // namespace pyext::takeover
