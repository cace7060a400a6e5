#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "ipc/record.hpp"
#include "repair/evidence.hpp"

namespace pyext::repair {

/// Applies an attempt's repairs to the compiles of one process, and finds further ones for those
/// that fail. Thread-safe.
class CommandRepairer {
public:
    explicit CommandRepairer(const ipc::Record& attempt);

    [[nodiscard]] std::vector<Applied> applied() const;

    /// `argv` as it is to run.
    [[nodiscard]] Strings prepare(const Strings& argv) const;
    /// The prepared `argv` has failed. True if it is to be prepared and run again. `is_for_module`
    /// says that it is part of an extension or a library, and so no probe that is meant to fail.
    [[nodiscard]] bool repairs(const Strings& argv, std::string_view errors, bool is_for_module);

private:
    [[nodiscard]] bool may_repair_at_once(const std::string& source, bool is_for_module) const;

    ipc::Journal journal_;
    int python_;
    std::int64_t start_ns_;
    mutable std::mutex lock_;
    std::vector<Applied> applied_;
};

}  // namespace pyext::repair
