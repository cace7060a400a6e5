// GCC keeps its trees in blocks of two megabytes, and walks them at random. On huge pages a compile
// takes 5 to 10% less time, but many systems give those only to a program that asks.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

#include "preload/recorder.hpp"

// Elsewhere the system call takes other arguments than the function does.
#if defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))

namespace pyext::preload {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

bool is_part_of_gcc() {
    const std::string_view name = program_invocation_short_name;
    return name.starts_with("cc1") || name == "lto1";
}

}  // namespace

// Allocators map memory while they start, when `dlsym` would need them to allocate.
PYEXT_HOOK(void*, mmap,
           (void* wish, std::size_t size, int protection, int flags, int file, off_t offset)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void* const block = reinterpret_cast<void*>(
        ::syscall(SYS_mmap, wish, size, long{protection}, long{flags}, long{file}, offset));
    if (block != MAP_FAILED && size >= huge_page_size && flags == (MAP_PRIVATE | MAP_ANONYMOUS) &&
        is_part_of_gcc()) {
        const int kept = errno;
        ::madvise(block, size, MADV_HUGEPAGE);
        errno = kept;
    }
    return block;
}

}  // namespace pyext::preload

#endif
