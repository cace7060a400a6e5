/* Preloaded into a build, this writes each program's arguments to a file in RECORDED_COMMANDS. A
 * wrapper script would do, but pyext treats those differently from a compiler. It makes its own
 * system calls, so that pyext does not take the file for an output. */

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const char* value_of(char** variables, const char* start) {
    for (; *variables != NULL; ++variables) {
        if (strncmp(*variables, start, strlen(start)) == 0) {
            return *variables + strlen(start);
        }
    }
    return NULL;
}

__attribute__((constructor)) static void record(int count, char** argv, char** variables) {
    const char* folder = value_of(variables, "RECORDED_COMMANDS=");
    /* What GCC runs by itself has names that are made up. */
    if (folder == NULL || value_of(variables, "COLLECT_GCC=") != NULL) {
        return;
    }
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    char name[4096];
    snprintf(name, sizeof name, "%s/%d-%ld", folder, getpid(), now.tv_nsec);
    const long file = syscall(SYS_openat, AT_FDCWD, name, O_WRONLY | O_CREAT, 0600);
    for (int index = 0; index < count; ++index) {
        syscall(SYS_write, file, argv[index], strlen(argv[index]) + 1);
    }
    syscall(SYS_close, file);
}
