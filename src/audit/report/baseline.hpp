#pragma once

#include <string>
#include <vector>

#include "audit/report/report.hpp"

namespace pyext::audit {

/// The targets of an earlier JSON report. Throws `ErrorKind::usage` unless the file is one.
[[nodiscard]] std::vector<TargetReport> read_baseline(const std::string& file);

/// Whether an `earlier` report is about some release of the same package.
[[nodiscard]] bool is_same_package(const TargetReport& earlier, const TargetReport& target);

/// Takes out the findings that `earlier` has too. They are matched by rule, file and subject, and
/// counted, so that lines may move but a second use of the same thing is new.
void remove_known(const TargetReport& earlier, TargetReport& target);

/// `text` with a placeholder for the version of `target`.
[[nodiscard]] std::string without_version(const std::string& text, const TargetReport& target);

}  // namespace pyext::audit
