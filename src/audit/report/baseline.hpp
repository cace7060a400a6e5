#pragma once

#include <string>
#include <vector>

#include "audit/report/report.hpp"

namespace pyext::audit {

/// The findings of an earlier JSON report. They are matched by rule, file and subject, and counted,
/// so that lines may move but a second use of the same thing is new.
class Baseline {
public:
    /// Throws `ErrorKind::usage` unless the file is such a report.
    explicit Baseline(const std::string& file);

    /// Compares with the earlier targets of the same project name; if there are none, with all.
    void remove_known(TargetReport& target) const;

private:
    struct Known {
        std::string project;
        std::string identity;
        std::string source;
        Severity severity;
        bool is_observed;
    };

    std::vector<Known> known_;
    Strings projects_;
};

}  // namespace pyext::audit
