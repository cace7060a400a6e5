#include "exec/schedule/link_slots.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/path.hpp"

namespace pyext::exec {
namespace {

constexpr std::uint64_t partition_memory = 400'000'000;

/// With a count or `auto`, the command has said how many jobs it wants.
bool leaves_partition_jobs_open(const Strings& argv) {
    const auto last = std::find_if(argv.rbegin(), argv.rend(), [](const std::string& word) {
        return word == "-flto" || word == "-fno-lto" || word.starts_with("-flto=");
    });
    return last != argv.rend() && (*last == "-flto" || *last == "-flto=jobserver");
}

}  // namespace

LinkSlots::LinkSlots(const ParsedCommand& command, Pool& pool) {
    if (!command.is_link() || !leaves_partition_jobs_open(command.argv)) {
        return;
    }
    while (slots_.emplace_back(pool, Pool::Urgency::extra).try_take(partition_memory)) {
    }
    slots_.pop_back();
    try {
        if (!slots_.empty()) {
            const std::string& place =
                folder_.emplace(command.context().temporary_directory()).path();
            server_.emplace(Jobserver::serve(path::join(place, "jobserver")))
                .add_slots(slots_.size());
        }
    } catch (const Error&) {
        slots_.clear();
    }
}

void LinkSlots::offer_to(os::Launch& launch) const {
    if (server_) {
        // GCC 12 reads only the first jobserver that is mentioned, and only descriptors.
        (*launch.environment)["MAKEFLAGS"] =
            fmt::format(" -j{} {}", slots_.size() + 1, server_->option());
        std::ranges::copy(server_->descriptors(), std::back_inserter(launch.inherited));
    }
}

}  // namespace pyext::exec
