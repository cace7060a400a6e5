#include "exec/schedule/extra_slots.hpp"

namespace pyext::exec {

bool ExtraSlots::hold(std::size_t count) {
    while (slots_.size() > count) {
        slots_.pop_back();
    }
    while (slots_.size() < count && (!is_allowed_ || is_allowed_())) {
        if (!slots_.emplace_back(*pool_, Pool::Urgency::extra).try_take(memory_)) {
            slots_.pop_back();
            break;
        }
    }
    return slots_.size() == count;
}

}  // namespace pyext::exec
