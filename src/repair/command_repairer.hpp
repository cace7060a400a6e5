#pragma once

#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "ipc/record.hpp"
#include "repair/causes.hpp"
#include "repair/evidence.hpp"

namespace pyext::repair {

/// Applies an attempt's repairs to the compiles of one process, and finds further ones for those
/// that fail, or whose output would not work. Thread-safe.
///
/// `is_for_module` says that a command is part of an extension or a library, and so no probe that
/// is meant to fail.
class CommandRepairer {
public:
    CommandRepairer(ipc::Record attempt, std::string package_folder);

    [[nodiscard]] std::vector<Applied> applied() const;

    /// `argv` as it is to run. Its source is ready too.
    [[nodiscard]] Strings prepare(const Strings& argv, bool is_for_module) const;
    /// The prepared `argv` has failed. True if it is to be prepared and run again.
    [[nodiscard]] bool repairs(const Strings& argv, std::string_view errors, bool is_for_module);

    struct Reviewed {
        bool is_repaired = false;  ///< It is to be prepared and run again.
        std::string refusal{};     ///< Why it counts as failed, for a terminal.
    };
    /// The prepared `argv`, which is for a module, has succeeded.
    [[nodiscard]] Reviewed review(const Strings& argv);

private:
    /// What answers a failure. With none of these, nothing is known.
    struct Answer {
        bool is_repaired = false;
        std::vector<Applied> repairs{};  ///< For another attempt.
        std::optional<Cause> cause{};
    };

    [[nodiscard]] bool is_probe(const Strings& argv, bool is_for_module) const;
    [[nodiscard]] bool may_repair_at_once(const std::string& source, bool is_for_module) const;
    void apply_at_once(const Applied& repair);
    void note_cause(const Cause& cause) const;

    [[nodiscard]] Answer answer_compile(const Strings& argv, const std::string& source,
                                        std::string_view errors, bool is_for_module);
    [[nodiscard]] Answer answer_with_flags(const Applied& repair, bool is_for_module);
    [[nodiscard]] bool edit_at_once(const std::string& source, std::string_view errors);

    const ipc::Record attempt_;
    const std::string package_folder_;
    mutable std::mutex lock_;
    std::vector<Applied> applied_;
    std::set<std::string> retried_;  ///< Failures that another compile's edit may have mended.
};

}  // namespace pyext::repair
