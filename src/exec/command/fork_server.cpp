#include "exec/command/fork_server.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <optional>

#include "os/error.hpp"

namespace pyext::exec {
namespace {

/// A task's number. With a descriptor it means "start", and without one "dismiss".
class Order {
public:
    explicit Order(std::size_t task = 0) : task_(task) {}

    void send(int socket, int channel) {
        msghdr message = envelope();
        if (channel < 0) {
            message.msg_control = nullptr;
            message.msg_controllen = 0;
        } else {
            cmsghdr* const header = CMSG_FIRSTHDR(&message);
            header->cmsg_level = SOL_SOCKET;
            header->cmsg_type = SCM_RIGHTS;
            header->cmsg_len = CMSG_LEN(sizeof channel);
            std::memcpy(CMSG_DATA(header), &channel, sizeof channel);
        }
        TEMP_FAILURE_RETRY(::sendmsg(socket, &message, MSG_NOSIGNAL));
    }

    /// The channel, open or not; nothing once the other side has gone.
    std::optional<os::Descriptor> receive(int socket) {
        msghdr message = envelope();
        if (TEMP_FAILURE_RETRY(::recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) <= 0) {
            return std::nullopt;
        }
        int channel = -1;
        if (const cmsghdr* const header = CMSG_FIRSTHDR(&message)) {
            std::memcpy(&channel, CMSG_DATA(header), sizeof channel);
        }
        return os::Descriptor(channel);
    }

    [[nodiscard]] std::size_t task() const { return task_; }

private:
    msghdr envelope() {
        body_ = {&task_, sizeof task_};
        msghdr message{};
        message.msg_iov = &body_;
        message.msg_iovlen = 1;
        message.msg_control = control_.data();
        message.msg_controllen = control_.size();
        return message;
    }

    std::size_t task_;
    iovec body_{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
};

/// A pipe or a lock that stayed open here would keep someone waiting. The numbers stay taken,
/// because objects of the host still hold them.
void blank_descriptors_except(int kept) {
    const int blank = ::open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int number : os::open_descriptors()) {
        if (number != kept) {
            ::dup2(blank, number);
        }
    }
}

void end_worker(pid_t worker) {
    ::kill(worker, SIGKILL);
    TEMP_FAILURE_RETRY(::waitpid(worker, nullptr, 0));
}

void serve_orders(int socket, const ForkServer::Hooks& hooks) {
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    blank_descriptors_except(socket);
    hooks.prepare();
    Order().send(socket, -1);

    std::map<std::size_t, pid_t> workers;
    Order order;
    while (const std::optional<os::Descriptor> channel = order.receive(socket)) {
        if (!channel->is_open()) {
            if (const auto worker = workers.extract(order.task())) {
                end_worker(worker.mapped());
            }
        } else if (const pid_t worker = hooks.fork(); worker == 0) {
            ::close(socket);
            hooks.work(order.task(), *channel);
            return;
        } else if (worker > 0) {
            workers[order.task()] = worker;
        }
    }
    for (const auto& [task, worker] : workers) {
        end_worker(worker);
    }
    // Unlike closing, this reaches the other side while a fork holds the socket too.
    ::shutdown(socket, SHUT_RDWR);
}

}  // namespace

ForkServer::ForkServer(const Hooks& hooks) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error::system("cannot make", "a socket");
    }
    socket_ = os::Descriptor(ends[0]);
    const os::Descriptor servers_end(ends[1]);
    group_ = hooks.fork();
    if (group_ < 0) {
        throw Error::system("cannot start", "a worker");
    }
    if (group_ == 0) {
        // Nothing may unwind into the frames that were copied from the parent.
        try {
            // The server is a grandchild, which the script's own `wait` cannot meet.
            ::setpgid(0, 0);
            if (::fork() == 0) {
                socket_.reset();
                serve_orders(servers_end.get(), hooks);
            }
        } catch (...) {
            ::_exit(1);
        }
        ::_exit(0);
    }
    TEMP_FAILURE_RETRY(::waitpid(group_, nullptr, 0));
}

ForkServer::~ForkServer() {
    // A server that is ready collects its own workers. One that is not has none, and may take long.
    char sign = 0;
    if (::recv(socket_.get(), &sign, 1, MSG_DONTWAIT) < 0) {
        ::kill(-group_, SIGKILL);
    }
    ::shutdown(socket_.get(), SHUT_WR);
    while (TEMP_FAILURE_RETRY(::recv(socket_.get(), &sign, 1, 0)) > 0) {
    }
}

os::Descriptor ForkServer::start(std::size_t task) const {
    os::Pipe channel = os::make_pipe();
    Order(task).send(socket_.get(), channel.writer.get());
    return std::move(channel.reader);
}

void ForkServer::dismiss(std::size_t task) const { Order(task).send(socket_.get(), -1); }

}  // namespace pyext::exec
