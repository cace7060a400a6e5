#include "release/delivery.hpp"

#include <fcntl.h>

#include <algorithm>
#include <list>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/threads.hpp"

namespace pyext::release {

void deliver(const Deliveries& files) {
    std::list<os::PendingFile> pending;
    for (const auto& [from, to] : files) {
        if (os::is_directory(to)) {
            throw Error::system("cannot write", to, EISDIR);
        }
        os::make_directories(path::dirname(to));
        os::copy_contents(os::Descriptor::open(from, O_RDONLY), pending.emplace_back(to).file());
    }
    const os::SignalsBlocked uninterrupted;
    for (os::PendingFile& file : pending) {
        file.commit();
    }
}

Strings other_archives(const std::string& folder, const Deliveries& files) {
    Strings names = os::list_names(folder);
    std::erase_if(names, [&](const std::string& name) {
        return !(name.ends_with(".whl") || name.ends_with(".tar.gz")) ||
               std::ranges::count(files, path::join(folder, name),
                                  &Deliveries::value_type::second) != 0;
    });
    std::ranges::sort(names);
    return names;
}

}  // namespace pyext::release
