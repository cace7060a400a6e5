#pragma once

#include <optional>

#include "audit/report/report.hpp"
#include "cli/audit/targets.hpp"
#include "cli/isolated/environments.hpp"

namespace pyext::cli {

/// Fetches a target, and audits it unless that has been done under the same conditions.
class Auditor {
public:
    Auditor(TargetPython python, settings::Settings settings, bool is_metadata_only);

    /// Throws only after Ctrl-C: any other failure is in the report.
    [[nodiscard]] audit::TargetReport report_on(const AuditTarget& target) const;

    [[nodiscard]] const settings::Settings& settings() const { return settings_; }
    void set_jobs(unsigned jobs) { settings_.set("jobs", std::to_string(jobs)); }

private:
    struct Source {
        std::string path;      ///< Real: a folder or an sdist.
        std::string script{};  ///< Its name in the folder, if the user has chosen one.
    };

    [[nodiscard]] static Source find_source(const std::string& place);
    [[nodiscard]] audit::TargetReport fetch_and_audit(const AuditTarget& target) const;
    [[nodiscard]] audit::TargetReport audit_sdist(const std::string& sdist,
                                                  const std::string& sha256,
                                                  KeptFolders& kept) const;
    [[nodiscard]] audit::TargetReport audit_source(const Source& source) const;
    /// Builds, again as long as repairs ask for it, and adds what each attempt has done to
    /// `report`.
    IsolatedOutcome run_attempts(const Source& source, const IsolatedTry* isolation,
                                 audit::TargetReport& report) const;

    TargetPython python_;
    settings::Settings settings_;
    bool is_metadata_only_;
    std::optional<std::string> conditions_;  ///< Nothing if a result must not be kept.
};

/// Sets the fields that come from the user's naming of a target, and not from its build.
void identify(const AuditTarget& target, audit::TargetReport& report);

}  // namespace pyext::cli
