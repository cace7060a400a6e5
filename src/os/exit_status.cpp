#include "os/exit_status.hpp"

#include <unistd.h>

#include <cstdlib>
#include <memory>

namespace pyext::os {

void on_exit_status(std::function<void(int)> handler) {
    struct Pending {
        std::function<void(int)> handler;
        pid_t process;
    };
    ::on_exit(
        [](int status, void* argument) {
            const std::unique_ptr<Pending> pending(static_cast<Pending*>(argument));
            if (pending->process == ::getpid()) {
                pending->handler(status);
            }
        },
        new Pending{std::move(handler), ::getpid()});
}

}  // namespace pyext::os
