#pragma once

#include <cstddef>
#include <deque>
#include <functional>

#include "exec/schedule/pool.hpp"

namespace pyext::exec {

/// Idle slots that a running job borrows for its parts. Not thread-safe.
class ExtraSlots {
public:
    /// Each is for a part that needs `memory`. None is taken while `is_allowed` says no.
    ExtraSlots(Pool& pool, MemoryNeed memory, std::function<bool()> is_allowed = {})
        : pool_(&pool), memory_(memory), is_allowed_(std::move(is_allowed)) {}

    /// Takes slots that are idle, or gives slots back, until `count` are held. Never waits; false
    /// if too few were idle.
    bool hold(std::size_t count);
    [[nodiscard]] std::size_t size() const { return slots_.size(); }

private:
    Pool* pool_;
    MemoryNeed memory_;
    std::function<bool()> is_allowed_;
    std::deque<Pool::Slot> slots_;
};

}  // namespace pyext::exec
