#include "store/remote/credentials.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "os/process.hpp"
#include "os/temporary.hpp"
#include "os/url.hpp"
#include "store/remote/relay.hpp"

namespace pyext::store {
namespace {

bool is_for_s3(std::string_view location) {
    return text::is_among(Url(location).scheme, {"s3", "relay+s3"});
}

/// As a grandchild, since a script may run in this process and wait for any child.
void start_relay(const os::Descriptor& listener, const Strings& argv, const Strings& variables) {
    const os::Descriptor nothing = os::Descriptor::open("/dev/null", O_RDWR);
    const std::vector<char*> words = os::c_array(argv);
    const std::vector<char*> entries = os::c_array(variables);
    const pid_t child = os::fork_unseen();
    if (child == 0) {
        if (os::fork_unseen() == 0) {
            const int kept = ::fcntl(listener.get(), F_DUPFD, STDERR_FILENO + 1);
            ::dup2(nothing.get(), STDOUT_FILENO);
            ::dup2(nothing.get(), STDERR_FILENO);
            ::dup2(kept, STDIN_FILENO);
            ::execve(words[0], words.data(), entries.data());
        }
        ::_exit(0);
    }
    TEMP_FAILURE_RETRY(::waitpid(child, nullptr, __WALL));
}

}  // namespace

bool is_credential(std::string_view name, std::string_view location) {
    return name.starts_with("PYEXT_REMOTE_CACHE") ||
           (name.starts_with("AWS_") && is_for_s3(location));
}

settings::Settings with_relay(settings::Settings settings, const std::string& executable) {
    const std::string location = settings.remote_cache.value_or("");
    if (!location.empty() && !Url(location).scheme.starts_with("relay")) {
        const std::string name = "pyext-" + os::random_name();
        os::Environment variables = os::overlay(os::current_environment(), settings.variables());
        variables.erase("LD_PRELOAD");
        start_relay(listen_as_relay(name), {executable, "relay", std::to_string(::getpid())},
                    os::environment_entries(variables));
        settings.remote_cache = (is_for_s3(location) ? "relay+s3://" : "relay://") + name;
    }
    settings.remote_cache_signing_key.reset();
    return settings;
}

Strings drop_credentials(const settings::Settings& relayed) {
    Strings names = {"PYEXT_REMOTE_CACHE", "PYEXT_REMOTE_CACHE_TOKEN",
                     "PYEXT_REMOTE_CACHE_SIGNING_KEY"};
    if (is_for_s3(relayed.remote_cache.value_or(""))) {
        extend(names, {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"});
    }
    for (const std::string& name : names) {
        if (char* const value = std::getenv(name.c_str())) {
            std::memset(value, 0, std::strlen(value));  // For /proc/self/environ.
            ::unsetenv(name.c_str());
        }
    }
    if (relayed.remote_cache) {
        os::set_variable(names.front(), *relayed.remote_cache);
    }
    return names;
}

}  // namespace pyext::store
