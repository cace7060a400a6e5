#include "sandbox/linux/launch.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "os/error.hpp"
#include "os/process.hpp"
#include "sandbox/linux/bubblewrap.hpp"
#include "sandbox/linux/filters.hpp"
#include "sandbox/linux/landlock.hpp"
#include "sandbox/linux/reaper.hpp"
#include "sandbox/supervisor/events.hpp"

namespace pyext::sandbox {
namespace {

/// Where descriptors wait during the set-up. The command inherits none of these.
enum SetUpDescriptor : int {
    refusing_filter_number = channel_descriptor + 1,
    watching_filter_number,
    landlock_rules_number,
    handover_number,
    first_copied_number,
};

/// A message of one byte and one descriptor.
struct DescriptorMessage {
    char byte = 0;
    iovec data{.iov_base = &byte, .iov_len = 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &data,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = control.size()};
};

void send_listener(const os::Descriptor& handover, const os::Descriptor& listener) {
    DescriptorMessage message;
    cmsghdr* const rights = CMSG_FIRSTHDR(&message.header);
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    const int number = listener.get();
    std::memcpy(CMSG_DATA(rights), &number, sizeof number);
    if (::sendmsg(handover.get(), &message.header, MSG_NOSIGNAL) != 1) {
        throw Error::system("cannot send", "the seccomp listener");
    }
}

void restore_default_signals() {
    for (int number = 1; number < NSIG; ++number) {
        static_cast<void>(::signal(number, SIG_DFL));
    }
    sigset_t none;
    ::sigemptyset(&none);
    ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

/// If the machine runs out of memory before the watchdog looks, the build is what the kernel kills.
void volunteer_for_out_of_memory() {
    const os::Descriptor score(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
    os::write_fully(score.get(), "1000");
}

}  // namespace

Launcher::Launcher(const Plan& plan) : plan_(plan) {
    if (is_bubblewrap()) {
        argv_ = {find_bubblewrap(plan.project)};
        extend(argv_,
               bubblewrap_options(plan.policy, plan.workspace, copied_files_, first_copied_number));
        extend(argv_, {"--chdir", plan.directory, "--seccomp",
                       std::to_string(refusing_filter_number), "--"});
    } else {
        landlock_rules_ = make_landlock_rules(plan.policy);
    }
    extend(argv_, plan.argv);
    // bubblewrap reads it from where the last reader stopped.
    ::lseek(plan.refusing_filter.get(), 0, SEEK_SET);
    watching_filter_ = make_watching_filter(plan.backend);
}

void Launcher::become_command(const Outputs& outputs, int handover) const {
    try {
        confine_and_execute(outputs, handover);
    } catch (const std::exception& error) {
        os::write_fully(STDERR_FILENO, std::string(error.what()) + "\n");
    }
    ::_exit(1);
}

void Launcher::confine_and_execute(const Outputs& outputs, int handover) const {
    const int nothing = os::Descriptor::open("/dev/null", O_RDONLY).release();
    std::vector<int> kept{nothing,
                          outputs.output,
                          outputs.errors,
                          outputs.channel,
                          plan_.refusing_filter.get(),
                          watching_filter_.get(),
                          landlock_rules_.get(),
                          handover};
    for (const os::Descriptor& file : copied_files_) {
        kept.push_back(file.get());
    }
    keep_only_descriptors(std::move(kept));
    // bubblewrap starts unconfined, and an empty entry of LD_LIBRARY_PATH means the current folder.
    const std::string directory = is_bubblewrap() ? "/" : plan_.directory;
    if (::chdir(directory.c_str()) != 0) {
        throw Error::system("cannot enter", directory);
    }
    restore_default_signals();
    volunteer_for_out_of_memory();
    apply_resource_limits(plan_.limits);
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
        throw Error::system("cannot set", "no_new_privs");
    }
    if (!is_bubblewrap()) {
        enter_landlock(os::Descriptor(landlock_rules_number).get());
    }
    send_listener(os::Descriptor(handover_number),
                  apply_watching_filter(os::Descriptor(watching_filter_number)));
    if (!is_bubblewrap()) {
        apply_refusing_filter(os::Descriptor(refusing_filter_number));
    }
    const Strings variables = os::environment_entries(plan_.environment);
    ::execve(argv_.front().c_str(), os::c_array(argv_).data(), os::c_array(variables).data());
    throw Error::system("cannot run", argv_.front());
}

os::Descriptor receive_listener(const os::Descriptor& handover) {
    DescriptorMessage message;
    int number = -1;
    if (TEMP_FAILURE_RETRY(::recvmsg(handover.get(), &message.header, MSG_CMSG_CLOEXEC)) == 1) {
        if (const cmsghdr* const rights = CMSG_FIRSTHDR(&message.header)) {
            std::memcpy(&number, CMSG_DATA(rights), sizeof number);
        }
    }
    return os::Descriptor(number);
}

}  // namespace pyext::sandbox
