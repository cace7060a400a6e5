#pragma once

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "takeover/hand_over.hpp"

/// The programs that may not start below the sandbox, since the run's library could not guard them.
/// This is called between vfork and exec, so it uses no heap.
namespace pyext::takeover {

using PathBuffer = std::array<char, PATH_MAX>;

class MappedFile {
public:
    explicit MappedFile(const char* path) {
        const int file = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (::stat(path, &status_) == 0 && S_ISREG(status_.st_mode)) {
            start_ = ::mmap(nullptr, size(), PROT_READ, MAP_PRIVATE, file, 0);
        }
        ::close(file);
    }
    MappedFile(const MappedFile&) = delete;
    MappedFile(MappedFile&&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    MappedFile& operator=(MappedFile&&) = delete;
    ~MappedFile() {
        if (start_ != MAP_FAILED) {
            ::munmap(start_, size());
        }
    }

    [[nodiscard]] std::string_view bytes() const {
        return start_ == MAP_FAILED ? "" : std::string_view(static_cast<char*>(start_), size());
    }
    [[nodiscard]] bool has(std::string_view piece) const {
        return ::memmem(bytes().data(), bytes().size(), piece.data(), piece.size()) != nullptr;
    }
    [[nodiscard]] bool changes_user() const {
        return (status_.st_mode & S_ISUID) != 0 && status_.st_uid != ::getuid();
    }

private:
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(status_.st_size); }

    struct stat status_{};
    void* start_ = MAP_FAILED;
};

/// False if they are too long.
inline bool join(PathBuffer& path, std::initializer_list<std::string_view> parts) {
    char* end = path.data();
    for (const std::string_view part : parts) {
        if (part.size() >= static_cast<std::size_t>(path.end() - end)) {
            return false;
        }
        end = append(end, part);
    }
    return true;
}

/// `substr` would need the C++ runtime, for its exception.
constexpr std::string_view first_of(std::string_view text, std::size_t count) {
    text.remove_suffix(text.size() - std::min(count, text.size()));
    return text;
}

/// The text from `start` up to any of `ends`.
constexpr std::string_view word_at(std::string_view text, std::size_t start,
                                   std::string_view ends) {
    text.remove_prefix(std::min(start, text.size()));
    return first_of(text, text.find_first_of(ends));
}

/// Whether glibc's loader starts it, and so heeds `LD_PRELOAD`.
inline bool takes_preloads(std::string_view program) {
    ElfW(Ehdr) header{};
    std::memcpy(&header, program.data(), std::min(sizeof header, program.size()));
    for (std::size_t index = 0; header.e_ehsize == sizeof header && index < header.e_phnum;
         ++index) {
        ElfW(Phdr) segment{};
        const std::size_t at = header.e_phoff + (index * sizeof segment);
        if (at > program.size() || sizeof segment > program.size() - at) {
            break;
        }
        std::memcpy(&segment, program.data() + at, sizeof segment);
        if (segment.p_type == PT_INTERP) {
            return !mentions_any(word_at(program, segment.p_offset, std::string_view("\0", 1)),
                                 {"ld-musl"});
        }
    }
    return false;
}

/// A wheel can put a file in the place of an environment's Python, but not a link or a copy.
inline bool is_replaced_python(const char* path, const MappedFile& program) {
    const std::string_view name = file_name(path);
    const std::string_view folder = first_of(path, std::strlen(path) - name.size());
    PathBuffer other{};
    struct stat status{};
    if (!name.starts_with("python") ||
        name.find_first_not_of("0123456789.t", std::strlen("python")) != std::string_view::npos ||
        ::lstat(path, &status) != 0 || S_ISLNK(status.st_mode) ||
        !join(other, {folder, "../pyvenv.cfg"}) || ::access(other.data(), F_OK) != 0) {
        return false;
    }
    const MappedFile settings(other.data());
    return std::ranges::none_of(
        std::array<std::string_view, 2>{"executable = ", "home = "}, [&](std::string_view key) {
            const std::size_t at = settings.bytes().find(key);
            return at != std::string_view::npos &&
                   join(other, {word_at(settings.bytes(), at + key.size(), "\n"),
                                key.starts_with("home") ? "/python3" : ""}) &&
                   MappedFile(other.data()).bytes() == program.bytes();
        });
}

// NOLINTNEXTLINE(misc-no-recursion)
inline const char* why_unseen(const char* path, int scripts_left) {
    const MappedFile program(path);
    const std::string_view bytes = program.bytes();
    if (program.changes_user()) {
        return "it runs as another user, and pyext would not see its builds";
    }
    if (is_replaced_python(path, program)) {
        return "it is not the Python from which its environment was made";
    }
    if (PathBuffer interpreter{}; bytes.starts_with("#!") && scripts_left > 0) {
        join(interpreter, {word_at(bytes, bytes.find_first_not_of(" \t", 2), " \t\n")});
        return why_unseen(interpreter.data(), scripts_left - 1);
    }
    const bool is_unseen_python =
        bytes.starts_with(ELFMAG) && !takes_preloads(bytes) &&
        (program.has("Py_BytesMain") || program.has("Py_Main") || program.has("Py_Initialize"));
    return is_unseen_python ? "it is a static Python or one for musl, which pyext cannot see into"
                            : nullptr;
}

/// Null if the file may start. Linux follows four scripts' interpreters.
inline const char* why_unseen(const char* path) { return why_unseen(path, 4); }

/// The same for the file that `execvp` would start.
inline const char* why_unseen_on_path(const char* program) {
    const char* const variable = std::getenv("PATH");
    const std::string_view folders = variable == nullptr ? "/bin:/usr/bin" : variable;
    for (std::size_t at = 0; std::strchr(program, '/') == nullptr && at <= folders.size();) {
        const std::string_view folder = word_at(folders, at, ":");
        at += folder.size() + 1;
        if (PathBuffer file{}; join(file, {folder.empty() ? "." : folder, "/", program}) &&
                               ::access(file.data(), X_OK) == 0) {
            return why_unseen(file.data());
        }
    }
    return why_unseen(program);
}

}  // namespace pyext::takeover
