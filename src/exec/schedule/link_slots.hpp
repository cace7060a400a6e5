#pragma once

#include <deque>
#include <optional>

#include "exec/command/parsed_command.hpp"
#include "exec/schedule/jobserver.hpp"
#include "exec/schedule/pool.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"

namespace pyext::exec {

/// Lends the pool's idle slots to a link with a bare `-flto`, for as long as this lives. GCC then
/// compiles the module's partitions side by side, and gives the same bytes.
class LinkSlots {
public:
    /// Takes nothing for any other command.
    LinkSlots(const ParsedCommand& command, Pool& pool);

    void offer_to(os::Launch& launch) const;

private:
    std::deque<Pool::Slot> slots_;
    std::optional<os::TemporaryDirectory> folder_;
    /// Of its own, since a link that is killed never gives its tokens back.
    std::optional<Jobserver> server_;
};

}  // namespace pyext::exec
