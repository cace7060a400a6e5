#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "exec/schedule/extra_slots.hpp"

namespace pyext::exec {

/// For each task, the earlier ones that must have finished before it starts.
using TaskGraph = std::vector<std::vector<std::size_t>>;

/// Runs the parts of one job, each on a thread of its own: one in the job's slot, and more in slots
/// that are idle. The one with the longest chain behind it starts first. Once `perform` has
/// returned false no further task starts; if it throws, the others are cancelled.
void run_tasks(const TaskGraph& graph, ExtraSlots& extra, Cancel& cancel,
               const std::function<bool(std::size_t task, Cancel& cancel)>& perform);

}  // namespace pyext::exec
