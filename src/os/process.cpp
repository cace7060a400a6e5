#include "os/process.hpp"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "os/child_process.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/remedies.hpp"

namespace pyext::os {

Error cannot_start(const std::string& program, int code) {
    const Error error(ErrorKind::exec, "cannot run " + text::quoted(program) + ": " +
                                           std::generic_category().message(code));
    // A missing folder or interpreter gives the same code.
    const bool is_missing = code == ENOENT && !find_program(program);
    const auto remedy = is_missing ? remedy_for_program(program) : std::nullopt;
    return remedy ? error.with_hint(*remedy) : error;
}

std::optional<std::string> find_program(const std::string& name, std::string_view search_path) {
    for (const std::string& folder :
         text::split(text::contains(name, "/") ? "" : search_path, ":")) {
        if (std::string candidate = path::join(folder, name); is_executable_file(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

std::optional<std::string> find_program(const std::string& name) {
    return find_program(name, get_variable("PATH").value_or(default_search_path));
}

std::string own_executable() {
    static const std::string file = path::real("/proc/self/exe");
    return file;
}

std::vector<char*> c_array(const Strings& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& string : strings) {
        pointers.push_back(const_cast<char*>(string.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

Strings environment_entries(const Environment& environment) {
    Strings entries;
    for (const auto& [name, value] : environment) {
        entries.emplace_back(name).append("=").append(value);
    }
    return entries;
}

Finished capture_output(Launch launch) {
    Pipe pipe = make_pipe();
    launch.output = pipe.writer.get();
    ChildProcess child(launch);
    pipe.writer.reset();
    std::string output = pipe.reader.read_all();
    return {.status = child.wait().status, .output = std::move(output)};
}

pid_t fork_unseen() {
#ifdef PYEXT_THREAD_SANITIZER  // It has to know of every fork.
    return ::fork();
#else
    const auto child = static_cast<pid_t>(::syscall(SYS_clone, 0, 0, 0, 0, 0));
    // QEMU, under which wheels for other processors are built, has only the usual fork.
    return child < 0 && errno == EINVAL ? ::fork() : child;
#endif
}

void die_with_parent(int signal) { ::prctl(PR_SET_PDEATHSIG, signal); }

pid_t thread_id() { return static_cast<pid_t>(::syscall(SYS_gettid)); }

bool is_main_thread() { return thread_id() == ::getpid(); }

void replace_process(const Strings& argv) {
    ::execv(argv.front().c_str(), c_array(argv).data());
    throw cannot_start(argv.front(), errno);
}

}  // namespace pyext::os
