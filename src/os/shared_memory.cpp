#include "os/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/error.hpp"

namespace pyext::os {

SharedMemory::SharedMemory(const char* name, std::size_t size)
    : file_(::memfd_create(name, MFD_CLOEXEC)), size_(size), data_(MAP_FAILED) {
    // If the script has closed a standard stream, this may have taken its number.
    if (file_.is_open() && file_.get() <= STDERR_FILENO) {
        file_ = Descriptor(::fcntl(file_.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    }
    if (::ftruncate(file_.get(), static_cast<off_t>(size)) == 0) {
        data_ = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
    }
    if (data_ == MAP_FAILED) {
        throw Error::system("cannot create", name);
    }
}

SharedMemory::SharedMemory(std::size_t size)
    : size_(size),
      data_(::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    if (data_ == MAP_FAILED) {
        throw Error::system("cannot create", "shared memory");
    }
}

SharedMemory::~SharedMemory() { ::munmap(data_, size_); }

}  // namespace pyext::os
