#include "os/process.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/remedies.hpp"

namespace pyext::os {
namespace {

constexpr const char* default_search_path = "/bin:/usr/bin";

Error cannot_start(const std::string& program, int code) {
    const Error error(ErrorKind::exec, "cannot run " + text::quoted(program) + ": " +
                                           std::generic_category().message(code));
    const auto remedy = code == ENOENT ? remedy_for_program(program) : std::nullopt;
    return remedy ? error.with_hint(*remedy) : error;
}

/// The program as the child will see it, after it has changed folder.
std::string locate(const Launch& launch, const Environment& environment) {
    const std::string& name = launch.argv.front();
    if (text::contains(name, "/")) {
        return name;
    }
    const auto variable = environment.find("PATH");
    for (const std::string& folder :
         text::split(variable == environment.end() ? default_search_path : variable->second, ":")) {
        std::string candidate = path::join(folder.empty() ? "." : folder, name);
        if (is_executable_file(path::join(launch.directory, candidate))) {
            return candidate;
        }
    }
    throw cannot_start(name, ENOENT);
}

void configure(posix_spawn_file_actions_t& actions, const Launch& launch) {
    for (const auto& [from, to] :
         {std::pair{launch.input, STDIN_FILENO}, std::pair{launch.output, STDOUT_FILENO},
          std::pair{launch.errors, STDERR_FILENO}}) {
        if (from >= 0) {
            posix_spawn_file_actions_adddup2(&actions, from, to);
        }
    }
    for (const int descriptor : launch.inherited) {
        posix_spawn_file_actions_adddup2(&actions, descriptor, descriptor);
    }
    if (!launch.directory.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
    }
}

void configure(posix_spawnattr_t& attributes, const Launch& launch) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    // Python ignores these two, and an ignored signal stays ignored across exec.
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    const int group = launch.own_group ? POSIX_SPAWN_SETPGROUP : 0;
    posix_spawnattr_setflags(
        &attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | group));
}

}  // namespace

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

std::string own_executable() { return path::real("/proc/self/exe"); }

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

pid_t start_process(const Launch& launch) {
    if (launch.argv.empty()) {
        throw Error(ErrorKind::exec, "cannot run an empty command");
    }
    const Environment environment =
        launch.environment ? *launch.environment : current_environment();
    const std::string program = locate(launch, environment);
    const Strings entries = environment_entries(environment);

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    configure(actions, launch);
    configure(attributes, launch);
    pid_t child = 0;
    const int code = posix_spawn(&child, program.c_str(), &actions, &attributes,
                                 c_array(launch.argv).data(), c_array(entries).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) {
        throw cannot_start(launch.argv.front(), code);
    }
    return child;
}

int wait_for_process(pid_t child) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)) < 0) {
        throw Error::system("cannot wait for process", std::to_string(child));
    }
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

Finished capture_output(Launch launch) {
    Pipe pipe = make_pipe();
    launch.output = pipe.writer.get();
    const pid_t child = start_process(launch);
    pipe.writer.reset();
    std::string output = pipe.reader.read_all();
    return {.status = wait_for_process(child), .output = std::move(output)};
}

pid_t fork_unseen() { return static_cast<pid_t>(::syscall(SYS_clone, 0, 0, 0, 0, 0)); }

void die_with_parent() { ::prctl(PR_SET_PDEATHSIG, SIGKILL); }

pid_t thread_id() { return static_cast<pid_t>(::syscall(SYS_gettid)); }

bool is_main_thread() { return thread_id() == ::getpid(); }

void replace_process(const Strings& argv) {
    ::execv(argv.front().c_str(), c_array(argv).data());
    throw cannot_start(argv.front(), errno);
}

}  // namespace pyext::os
