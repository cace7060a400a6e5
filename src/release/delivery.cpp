#include "release/delivery.hpp"

#include <fcntl.h>

#include <list>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::release {

void deliver(const std::vector<std::pair<std::string, std::string>>& files) {
    std::list<os::PendingFile> pending;
    for (const auto& [from, to] : files) {
        if (os::is_directory(to)) {
            throw Error::system("cannot write", to, EISDIR);
        }
        os::make_directories(path::dirname(to));
        os::copy_contents(os::Descriptor::open(from, O_RDONLY), pending.emplace_back(to).file());
    }
    for (os::PendingFile& file : pending) {
        file.commit();
    }
}

}  // namespace pyext::release
