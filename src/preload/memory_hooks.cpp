// GCC maps the memory for its trees two megabytes at a time. In huge pages that takes fewer faults
// and fewer misses of the TLB.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <string_view>

#include "preload/hooking.hpp"

namespace pyext::preload {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

bool is_compiler_proper() {
    const std::string_view name = program_invocation_short_name;
    return name == "cc1" || name == "cc1plus" || name == "lto1";
}

/// Not through `dlsym`, which allocates, since allocators come here.
char* map_directly(void* wish, std::size_t size, int protection, int flags, int file,
                   off_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<char*>(::syscall(SYS_mmap, wish, size, static_cast<long>(protection),
                                             static_cast<long>(flags), static_cast<long>(file),
                                             offset));
}

/// Before Linux 6.7, the kernel does not align such a mapping by itself.
void* map_huge_pages(std::size_t size, int protection, int flags) {
    char* const start = map_directly(nullptr, size + huge_page, protection, flags, -1, 0);
    if (start == MAP_FAILED) {
        return start;
    }
    const std::size_t before = huge_page - (reinterpret_cast<std::uintptr_t>(start) % huge_page);
    const int code = errno;
    ::munmap(start, before);
    ::munmap(start + before + size, huge_page - before);
    ::madvise(start + before, size, MADV_HUGEPAGE);
    errno = code;
    return start + before;
}

}  // namespace

PYEXT_HOOK(void*, mmap,
           (void* wish, std::size_t size, int protection, int flags, int file, off_t offset)) {
    const bool suits = wish == nullptr && flags == (MAP_PRIVATE | MAP_ANONYMOUS) &&
                       protection == (PROT_READ | PROT_WRITE) && size != 0 && size % huge_page == 0;
    return suits && is_compiler_proper()
               ? map_huge_pages(size, protection, flags)
               : map_directly(wish, size, protection, flags, file, offset);
}

}  // namespace pyext::preload
