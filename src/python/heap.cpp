#include "python/heap.hpp"

#include <Python.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdint>

namespace pyext::python {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20U;
constexpr std::size_t reserve_size = 3 * huge_page_size;

struct ArenaReserve {
    PyObjectArenaAllocator fallback{};
    char* start = nullptr;
    std::atomic<std::size_t> used = 0;
};
ArenaReserve arena_reserve;

void* allocate_arena(void* /*context*/, std::size_t size) {
    // Frame stacks come through here too. They are small, and are freed again and again.
    if (size >= huge_page_size / 2) {
        const std::size_t offset = arena_reserve.used.fetch_add(size);
        if (offset + size <= reserve_size) {
            return arena_reserve.start + offset;
        }
    }
    return arena_reserve.fallback.alloc(arena_reserve.fallback.ctx, size);
}

void free_arena(void* /*context*/, void* arena, std::size_t size) {
    const auto offset = reinterpret_cast<std::uintptr_t>(arena) -
                        reinterpret_cast<std::uintptr_t>(arena_reserve.start);
    if (offset >= reserve_size) {
        arena_reserve.fallback.free(arena_reserve.fallback.ctx, arena, size);
    }
}

}  // namespace

void use_huge_pages_for_first_arenas() {
    void* const region = ::mmap(nullptr, reserve_size + huge_page_size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (region == MAP_FAILED) {
        return;
    }
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(region) % huge_page_size;
    arena_reserve.start = static_cast<char*>(region) + (huge_page_size - misalignment);
    ::madvise(arena_reserve.start, reserve_size, MADV_HUGEPAGE);

    PyObject_GetArenaAllocator(&arena_reserve.fallback);
    PyObjectArenaAllocator allocator{nullptr, &allocate_arena, &free_arena};
    PyObject_SetArenaAllocator(&allocator);
}

}  // namespace pyext::python
