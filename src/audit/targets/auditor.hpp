#pragma once

#include <optional>

#include "audit/report/report.hpp"
#include "interpreters/target.hpp"
#include "sources/targets.hpp"

namespace pyext::audit {

/// Fetches a target, and audits it unless that has been done under the same conditions.
class Auditor {
public:
    Auditor(interpreters::TargetPython python, settings::Settings settings, bool is_metadata_only);

    /// Throws only after Ctrl-C: any other failure is in the report.
    [[nodiscard]] TargetReport report_on(const sources::Target& target) const;

    [[nodiscard]] const settings::Settings& settings() const { return settings_; }
    void set_jobs(unsigned jobs) { settings_.jobs = jobs; }

private:
    struct Source {
        std::string path;    ///< Real: a folder or an sdist.
        std::string part{};  ///< The script that the user has chosen, or an sdist's subdirectory.
        std::string root{};  ///< The checkout around the folder, all of which an installer has.
    };

    [[nodiscard]] static Source find_source(const std::string& place);
    [[nodiscard]] TargetReport fetch_and_audit(const sources::Target& target) const;
    [[nodiscard]] TargetReport audit_sdist(const Source& sdist, const std::string& sha256) const;
    [[nodiscard]] TargetReport audit_release(const sources::Target& target) const;
    [[nodiscard]] TargetReport audit_source(const Source& source) const;

    interpreters::TargetPython python_;
    settings::Settings settings_;
    bool is_metadata_only_;
    std::optional<std::string> conditions_;  ///< Nothing if a result must not be kept.
};

/// Sets the fields that come from the user's naming of a target, and not from its build.
void identify(const sources::Target& target, TargetReport& report);

}  // namespace pyext::audit
