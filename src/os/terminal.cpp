#include "os/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace pyext::os {

Pipe make_terminal_pipe() {
    constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    Pipe pipe{.reader = Descriptor(::posix_openpt(flags))};
    std::array<char, 64> name{};
    if (::unlockpt(pipe.reader.get()) == 0 &&
        ::ptsname_r(pipe.reader.get(), name.data(), name.size()) == 0) {
        pipe.writer = Descriptor(::open(name.data(), flags));
    }
    termios modes{};
    if (::tcgetattr(pipe.writer.get(), &modes) != 0) {
        return make_pipe();
    }
    ::cfmakeraw(&modes);
    ::tcsetattr(pipe.writer.get(), TCSANOW, &modes);
    if (winsize size{}; ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
        ::ioctl(pipe.writer.get(), TIOCSWINSZ, &size);
    }
    return pipe;
}

}  // namespace pyext::os
