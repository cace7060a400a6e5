#pragma once

#include <cstdint>
#include <set>

#include "exec/cache/input_snapshot.hpp"
#include "exec/trace/file_log.hpp"

namespace pyext::exec {

/// Hashes and recognises the programs of a command while it runs. With an empty cache, that takes
/// a tenth of a small build if it is left until the command has ended.
class ToolReader {
public:
    ToolReader(const FileLog& log, const InputSnapshot& snapshot)
        : log_(log), snapshot_(snapshot) {}

    void look();

private:
    const FileLog& log_;
    const InputSnapshot& snapshot_;
    std::uint64_t place_ = 0;
    std::set<std::uint32_t> programs_;
};

}  // namespace pyext::exec
