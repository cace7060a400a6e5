#include "os/open_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>

namespace pyext::os {

OpenWatch::OpenWatch(const Strings& files) : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    for (const std::string& file : files) {
        const int watch =
            ::inotify_add_watch(events_.get(), file.c_str(), IN_OPEN | IN_ONESHOT | IN_DONT_FOLLOW);
        if (watch >= 0) {
            files_[watch] = file;
        }
    }
}

Strings OpenWatch::opened() const {
    Strings found;
    // An event about a file itself has no name, and so has a fixed size.
    for (inotify_event event{}; ::read(events_.get(), &event, sizeof event) > 0;) {
        if ((event.mask & IN_OPEN) != 0) {
            found.push_back(files_.at(event.wd));
        }
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace pyext::os
