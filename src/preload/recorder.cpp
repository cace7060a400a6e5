#include "preload/recorder.hpp"

#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "preload/interception.hpp"

namespace pyext::preload {
namespace {

LogHeader* shared_log = nullptr;
bool has_tried_to_attach = false;
bool has_left_directory = false;
std::uint32_t this_program = 0;

struct KeptErrno {
    int value = errno;
    KeptErrno() = default;
    KeptErrno(const KeptErrno&) = delete;
    KeptErrno& operator=(const KeptErrno&) = delete;
    ~KeptErrno() { errno = value; }
};

/// System calls are made directly, so that they do not come back through the hooks.
int open_unseen(const char* path, int flags) {
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC));
}

std::int64_t nanoseconds(const timespec& time) {
    return (time.tv_sec * nanoseconds_per_second) + time.tv_nsec;
}

void describe(int descriptor, LogRecord& record) {
    struct stat status{};
    timespec now{};
    if (::clock_gettime(CLOCK_REALTIME_COARSE, &now) != 0 || ::fstat(descriptor, &status) != 0) {
        record.operation = Operation::lost;
    }
    record.mode = status.st_mode;
    record.file_size = static_cast<std::uint64_t>(status.st_size);
    record.device = status.st_dev;
    record.inode = status.st_ino;
    record.modified_ns = nanoseconds(status.st_mtim);
    record.changed_ns = nanoseconds(status.st_ctim);
    record.is_fresh = is_fresh(record.changed_ns, nanoseconds(now));
}

LogRecord describe_unopened(const char* path) {
    LogRecord record{};
    const int descriptor = open_unseen(path, O_PATH);
    describe(descriptor, record);
    ::close(descriptor);
    return record;
}

/// The subject is `first`, and `second` after a separator if there is one.
std::uint32_t append(LogRecord record, const char* first, char separator = 0,
                     const char* second = nullptr) {
    const std::size_t first_size = std::strlen(first) + 1;
    const std::size_t second_size = second == nullptr ? 0 : std::strlen(second) + 1;
    const std::size_t size = (sizeof record + first_size + second_size + 7) & ~std::size_t{7};
    const std::uint64_t offset = __atomic_fetch_add(&shared_log->used, size, __ATOMIC_RELAXED);
    if (offset + size > log_capacity) {
        return 0;
    }
    char* const place = reinterpret_cast<char*>(shared_log) + offset;
    record.program = this_program;
    std::memcpy(place, &record, sizeof record);
    std::memcpy(place + sizeof record, first, first_size);
    if (second != nullptr) {
        place[sizeof record + first_size - 1] = separator;
        std::memcpy(place + sizeof record + first_size, second, second_size);
    }
    __atomic_store_n(&reinterpret_cast<LogRecord*>(place)->size, static_cast<std::uint32_t>(size),
                     __ATOMIC_RELEASE);
    return static_cast<std::uint32_t>(offset);
}

/// Relative paths stay relative as long as they start from the command's own folder.
void append_path(LogRecord record, int directory, const char* path) {
    if (path[0] == '/' || (directory == AT_FDCWD && !has_left_directory)) {
        append(record, path);
        return;
    }
    PathBuffer base{};
    if (directory == AT_FDCWD) {
        ::syscall(SYS_getcwd, base.data(), longest_path);
    } else {
        std::array<char, 32> link{};
        std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", directory);
        ::syscall(SYS_readlinkat, AT_FDCWD, link.data(), base.data(), longest_path);
    }
    if (base[0] != '/') {
        record.operation = Operation::lost;
    }
    append(record, base.data(), '/', path);
}

void append_loaded(const char* path) {
    LogRecord record = describe_unopened(path);
    if (record.operation != Operation::lost) {
        record.operation = Operation::loaded;
        append_path(record, AT_FDCWD, path);
    }
}

void append_loaded_libraries() {
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
            if (std::strchr(library->dlpi_name, '/') != nullptr) {
                append_loaded(library->dlpi_name);
            }
            return 0;
        },
        nullptr);
}

LogHeader* map_log(int descriptor, std::uint64_t inode) {
    struct stat status{};
    if (::fstat(descriptor, &status) != 0 || status.st_ino != inode ||
        static_cast<std::uint64_t>(status.st_size) != log_capacity) {
        return nullptr;
    }
    void* const address =
        ::mmap(nullptr, log_capacity, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return address == MAP_FAILED ? nullptr : static_cast<LogHeader*>(address);
}

LogHeader* find_log() {
    char* rest = find_variable(ipc::file_log_variable);
    if (rest == nullptr) {
        return nullptr;
    }
    const auto descriptor = static_cast<int>(std::strtol(rest, &rest, 10));
    const std::uint64_t inode = std::strtoull(rest, &rest, 10);
    LogHeader* log = map_log(descriptor, inode);
    if (log == nullptr && *rest == ' ') {
        const int reopened = open_unseen(rest + 1, O_RDWR);
        log = map_log(reopened, inode);
        ::close(reopened);
    }
    return log;
}

/// Another library's start-up code may reach a hook before this one's has run.
bool is_attached() {
    if (!has_tried_to_attach && environ != nullptr) {
        has_tried_to_attach = true;
        shared_log = find_log();
        if (shared_log != nullptr) {
            this_program = append(LogRecord{}, program_invocation_name);
            note_change_of_directory();
            // For a script this is the script, and `argv[0]` is its interpreter.
            append_loaded(started_file());
            append_loaded_libraries();
        }
    }
    return shared_log != nullptr;
}

[[gnu::constructor]] void on_start(int count, char** argv) {
    const KeptErrno kept;
    if (is_attached()) {
        intercept(*shared_log, count, argv);
    }
}

/// Plug-ins are loaded without a call that could be hooked.
[[gnu::destructor]] void on_finish() {
    if (shared_log != nullptr) {
        append_loaded_libraries();
    }
}

}  // namespace

void note(Operation operation, const char* subject) {
    const KeptErrno kept;
    if (is_attached()) {
        LogRecord record{};
        record.operation = operation;
        append(record, subject);
    }
}

void note_path(Operation operation, int directory, const char* path, Answer answer,
               int descriptor) {
    const KeptErrno kept;
    if (path == nullptr || path[0] == '\0' || !is_attached()) {
        return;
    }
    LogRecord record{};
    record.operation = operation;
    record.answer = answer;
    if (descriptor >= 0) {
        describe(descriptor, record);
    }
    append_path(record, directory, path);
}

void note_resolution(const char* path, const char* real) {
    const KeptErrno kept;
    if (is_attached()) {
        LogRecord record{};
        record.operation = Operation::resolved;
        append(record, path, '\0', real);
    }
}

void note_change_of_directory() {
    const KeptErrno kept;
    if (shared_log != nullptr) {
        const LogRecord here = describe_unopened(".");
        has_left_directory = here.device != shared_log->directory_device ||
                             here.inode != shared_log->directory_inode;
    }
}

Answer answer_of(bool succeeded) {
    if (succeeded) {
        return Answer::found;
    }
    return errno == ENOENT ? Answer::missing : Answer::unknown;
}

const char* redirect(const char* path, PathBuffer& buffer) {
    const KeptErrno kept;
    if (path == nullptr || !is_attached() || shared_log->redirects[0] == '\0') {
        return path;
    }
    const std::size_t length = std::strlen(path);
    const std::string_view name(path, length);
    if (!name.ends_with(".o") && !name.ends_with(".c") && !name.ends_with(".cpp")) {
        return path;
    }
    std::snprintf(buffer.data(), buffer.size(), "%s/%s", shared_log->redirects.data(),
                  redirect_name(name).data());
    return ::syscall(SYS_faccessat, AT_FDCWD, buffer.data(), F_OK) == 0 ? buffer.data() : path;
}

char* find_variable(const char* name) {
    const std::size_t length = std::strlen(name);
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return nullptr;
}

}  // namespace pyext::preload
