#pragma once

#include <alloca.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>
#include <span>

#include "takeover/protocol.hpp"

namespace pyext::takeover {

inline char* append(char* end, std::string_view text) {
    std::memcpy(end, text.data(), text.size());
    end[text.size()] = '\0';
    return end + text.size();
}

inline int execve_unseen(const char* file, char* const* argv, char* const* variables) noexcept {
    return static_cast<int>(::syscall(SYS_execve, file, argv, variables));
}

/// Becomes the `pyext` that `folder` links to, with `command` and then `argv`. Returns if it
/// cannot.
inline void hand_over(std::string_view folder, std::initializer_list<const char*> command,
                      std::span<char*> argv, decltype(&execve_unseen) become = execve_unseen) {
    std::array<char, PATH_MAX> executable{};
    if (folder.size() + executable_name.size() + 2 > executable.size()) {
        return;
    }
    append(append(append(executable.data(), folder), "/"), executable_name);
    auto* const words =
        static_cast<const char**>(alloca((command.size() + argv.size() + 2) * sizeof(char*)));
    words[0] = executable.data();
    *std::ranges::copy(argv, std::ranges::copy(command, words + 1).out).out = nullptr;
    become(words[0], const_cast<char* const*>(words), environ);
}

}  // namespace pyext::takeover
