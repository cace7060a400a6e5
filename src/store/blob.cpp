#include "store/blob.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/temporary.hpp"
#include "store/digest.hpp"

namespace pyext::store {

Blob Blob::of(const std::string& path) {
    const os::Descriptor file = os::Descriptor::open(path, O_RDONLY);
    return {digest_of_file(file), (os::status(file).mode & 0100U) != 0, path};
}

bool Blob::refresh(const std::string& path) const {
    if (os::is_symlink(path) || os::status(path).size != os::status(file).size) {
        return false;
    }
    const os::Descriptor present(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), path);
    return os::status(present).type == os::FileType::regular && digest_of_file(present) == digest &&
           ::futimens(present.get(), nullptr) == 0;
}

bool Blob::publish(const std::string& path) const {
    const os::Descriptor source(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), file);
    if (os::status(source).type != os::FileType::regular) {
        return false;
    }
    // A copy, never a link: a later `strip` must not reach into the cache.
    os::PendingFile pending(path, is_executable ? 0777 : 0666);
    if (digest_of_file(source, &pending.file()) != digest) {
        return false;
    }
    // ext4 starts to write a file out when it replaces another, and makes the rename wait for that.
    ::unlink(path.c_str());
    pending.commit();
    return true;
}

}  // namespace pyext::store
