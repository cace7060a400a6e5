// The calls through which a program reads, looks for and writes files.

#include <dirent.h>
#include <sys/stat.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "preload/recorder.hpp"

namespace pyext::preload {
namespace {

void note_open(int directory, const char* path, int flags, int descriptor) {
    const int access = flags & O_ACCMODE;
    const bool is_emptied = (flags & (O_TRUNC | O_EXCL)) != 0;
    if ((flags & O_TMPFILE) == O_TMPFILE) {
        return;
    }
    if (descriptor < 0 || (flags & O_PATH) != 0) {
        if ((flags & O_CREAT) == 0) {
            note_path(Operation::probed, directory, path, answer_of(descriptor >= 0));
        }
        return;
    }
    if (access != O_WRONLY && !is_emptied) {
        note_path(Operation::read, directory, path, Answer::found, descriptor);
    }
    if (access != O_RDONLY) {
        note_path(Operation::written, directory, path, Answer::found);
    }
}

template <typename Call>
int logged_open(int directory, const char* path, int flags, Call call) {
    PathBuffer buffer;
    const int descriptor = call((flags & O_ACCMODE) == O_RDONLY ? redirect(path, buffer) : path);
    note_open(directory, path, flags, descriptor);
    return descriptor;
}

int flags_of(const char* mode) {
    const int access = mode[0] == 'r' ? O_RDONLY : O_WRONLY;
    return (std::strchr(mode, '+') != nullptr ? O_RDWR : access) | (mode[0] == 'r' ? 0 : O_CREAT) |
           (mode[0] == 'w' ? O_TRUNC : 0);
}

template <typename Call>
FILE* logged_stream(const char* path, const char* mode, Call call) {
    FILE* stream = nullptr;
    logged_open(AT_FDCWD, path, flags_of(mode), [&](const char* actual) {
        stream = call(actual);
        return stream == nullptr ? -1 : ::fileno(stream);
    });
    return stream;
}

/// A link that is found without being followed may still lead nowhere.
template <typename Call>
int logged_probe(int directory, const char* path, int flags, Call call) {
    PathBuffer buffer;
    const int result = call(redirect(path, buffer));
    const bool is_unsure = result == 0 && (flags & AT_SYMLINK_NOFOLLOW) != 0;
    note_path(Operation::probed, directory, path,
              is_unsure ? Answer::unknown : answer_of(result == 0));
    return result;
}

int logged_creation(const char* path, int result) {
    if (result >= 0) {
        note_path(Operation::written, AT_FDCWD, path, Answer::found);
    }
    return result;
}

char* logged_resolution(const char* path, char* real) {
    if (real != nullptr) {
        note_resolution(path, real);
    }
    return real;
}

}  // namespace

#define PYEXT_READ_MODE(flags)                                            \
    mode_t mode = 0;                                                      \
    if (((flags) & O_CREAT) != 0 || ((flags) & O_TMPFILE) == O_TMPFILE) { \
        va_list rest;                                                     \
        va_start(rest, flags);                                            \
        mode = va_arg(rest, mode_t);                                      \
        va_end(rest);                                                     \
    }

#define PYEXT_OPEN_HOOKS(bits)                                                             \
    PYEXT_HOOK(int, open##bits, (const char* path, int flags, ...)) {                      \
        PYEXT_READ_MODE(flags)                                                             \
        return logged_open(AT_FDCWD, path, flags, [&](const char* actual) {                \
            return PYEXT_HIDDEN(open##bits)(actual, flags, mode);                          \
        });                                                                                \
    }                                                                                      \
    PYEXT_HOOK(int, openat##bits, (int directory, const char* path, int flags, ...)) {     \
        PYEXT_READ_MODE(flags)                                                             \
        return logged_open(directory, path, flags, [&](const char* actual) {               \
            return PYEXT_HIDDEN(openat##bits)(directory, actual, flags, mode);             \
        });                                                                                \
    }                                                                                      \
    PYEXT_HOOK(int, __open##bits##_2, (const char* path, int flags)) {                     \
        return pyext_hookopen##bits(path, flags, 0);                                       \
    }                                                                                      \
    PYEXT_HOOK(int, __openat##bits##_2, (int directory, const char* path, int flags)) {    \
        return pyext_hookopenat##bits(directory, path, flags, 0);                          \
    }                                                                                      \
    PYEXT_HOOK(FILE*, fopen##bits, (const char* path, const char* mode)) {                 \
        return logged_stream(path, mode, [&](const char* actual) {                         \
            return PYEXT_HIDDEN(fopen##bits)(actual, mode);                                \
        });                                                                                \
    }                                                                                      \
    PYEXT_HOOK(FILE*, freopen##bits, (const char* path, const char* mode, FILE* stream)) { \
        return logged_stream(path, mode, [&](const char* actual) {                         \
            return PYEXT_HIDDEN(freopen##bits)(actual, mode, stream);                      \
        });                                                                                \
    }                                                                                      \
    PYEXT_HOOK(int, mkstemp##bits, (char* path)) {                                         \
        return logged_creation(path, PYEXT_HIDDEN(mkstemp##bits)(path));                   \
    }                                                                                      \
    PYEXT_HOOK(int, mkstemps##bits, (char* path, int suffix)) {                            \
        return logged_creation(path, PYEXT_HIDDEN(mkstemps##bits)(path, suffix));          \
    }                                                                                      \
    PYEXT_HOOK(int, mkostemp##bits, (char* path, int flags)) {                             \
        return logged_creation(path, PYEXT_HIDDEN(mkostemp##bits)(path, flags));           \
    }

// Programs built for a C library older than 2.33, as conda's are, call the `__xstat` family. Later
// libraries keep it where `dlsym` does not look.
#define PYEXT_STAT_HOOKS(bits)                                                                   \
    PYEXT_HOOK(int, fstatat##bits, (int directory, const char* path, void* status, int flags)) { \
        return logged_probe(directory, path, flags, [&](const char* actual) {                    \
            return PYEXT_HIDDEN(fstatat##bits)(directory, actual, status, flags);                \
        });                                                                                      \
    }                                                                                            \
    PYEXT_HOOK(int, stat##bits, (const char* path, void* status)) {                              \
        return pyext_hookfstatat##bits(AT_FDCWD, path, status, 0);                               \
    }                                                                                            \
    PYEXT_HOOK(int, lstat##bits, (const char* path, void* status)) {                             \
        return pyext_hookfstatat##bits(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);             \
    }                                                                                            \
    PYEXT_HOOK(int, __fxstatat##bits,                                                            \
               (int version, int directory, const char* path, void* status, int flags)) {        \
        const auto hidden = PYEXT_HIDDEN(__fxstatat##bits);                                      \
        if (hidden == nullptr) {                                                                 \
            return pyext_hookfstatat##bits(directory, path, status, flags);                      \
        }                                                                                        \
        return logged_probe(directory, path, flags, [&](const char* actual) {                    \
            return hidden(version, directory, actual, status, flags);                            \
        });                                                                                      \
    }                                                                                            \
    PYEXT_HOOK(int, __xstat##bits, (int version, const char* path, void* status)) {              \
        return pyext_hook__fxstatat##bits(version, AT_FDCWD, path, status, 0);                   \
    }                                                                                            \
    PYEXT_HOOK(int, __lxstat##bits, (int version, const char* path, void* status)) {             \
        return pyext_hook__fxstatat##bits(version, AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW); \
    }

PYEXT_OPEN_HOOKS()
PYEXT_OPEN_HOOKS(64)
PYEXT_STAT_HOOKS()
PYEXT_STAT_HOOKS(64)

PYEXT_HOOK(int, statx, (int directory, const char* path, int flags, unsigned mask, void* status)) {
    return logged_probe(directory, path, flags, [&](const char* actual) {
        return PYEXT_HIDDEN(statx)(directory, actual, flags, mask, status);
    });
}

PYEXT_HOOK(int, access, (const char* path, int mode)) {
    return logged_probe(AT_FDCWD, path, 0,
                        [&](const char* actual) { return PYEXT_HIDDEN(access)(actual, mode); });
}

PYEXT_HOOK(int, faccessat, (int directory, const char* path, int mode, int flags)) {
    return logged_probe(directory, path, flags, [&](const char* actual) {
        return PYEXT_HIDDEN(faccessat)(directory, actual, mode, flags);
    });
}

PYEXT_HOOK(int, eaccess, (const char* path, int mode)) {
    return pyext_hookfaccessat(AT_FDCWD, path, mode, AT_EACCESS);
}

PYEXT_HOOK(int, euidaccess, (const char* path, int mode)) { return pyext_hookeaccess(path, mode); }

PYEXT_HOOK(DIR*, opendir, (const char* path)) {
    DIR* const folder = PYEXT_HIDDEN(opendir)(path);
    if (folder == nullptr) {
        note_path(Operation::probed, AT_FDCWD, path, answer_of(false));
    } else {
        note_path(Operation::listed, AT_FDCWD, path, Answer::found, ::dirfd(folder));
    }
    return folder;
}

PYEXT_HOOK(DIR*, fdopendir, (int directory)) {
    DIR* const folder = PYEXT_HIDDEN(fdopendir)(directory);
    if (folder != nullptr) {
        note_path(Operation::listed, directory, ".", Answer::found, directory);
    }
    return folder;
}

PYEXT_HOOK(char*, canonicalize_file_name, (const char* path)) {
    return logged_resolution(path, PYEXT_HIDDEN(canonicalize_file_name)(path));
}

// Before glibc 2.36, `dlsym` gives the oldest `realpath`, which refuses to allocate the result.
PYEXT_HOOK(char*, realpath, (const char* path, char* buffer)) {
    return buffer == nullptr ? pyext_hookcanonicalize_file_name(path)
                             : logged_resolution(path, PYEXT_HIDDEN(realpath)(path, buffer));
}

PYEXT_HOOK(char*, __realpath_chk, (const char* path, char* buffer, std::size_t size)) {
    return logged_resolution(path, PYEXT_HIDDEN(__realpath_chk)(path, buffer, size));
}

PYEXT_HOOK(int, rename, (const char* from, const char* to)) {
    return logged_creation(to, PYEXT_HIDDEN(rename)(from, to));
}

PYEXT_HOOK(int, chdir, (const char* path)) {
    const int result = PYEXT_HIDDEN(chdir)(path);
    note_change_of_directory();
    return result;
}

PYEXT_HOOK(int, fchdir, (int directory)) {
    const int result = PYEXT_HIDDEN(fchdir)(directory);
    note_change_of_directory();
    return result;
}

}  // namespace pyext::preload
