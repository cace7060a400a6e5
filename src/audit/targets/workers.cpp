#include "audit/targets/workers.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "os/supervise.hpp"
#include "os/temporary.hpp"

namespace pyext::audit {

std::vector<TargetReport> audit_all(Auditor auditor, const sources::Targets& targets) {
    std::vector<TargetReport> reports;
    if (targets.size() == 1) {
        log::set_status("auditing " + text::printable(targets.front().label));
        reports.push_back(auditor.report_on(targets.front()));
    } else if (!targets.empty()) {
        const unsigned jobs = auditor.settings().jobs.value_or(os::usable_cores());
        const auto width = static_cast<unsigned>(std::min<std::size_t>(jobs, targets.size()));
        // Twice their share, since most builds compile nothing.
        auditor.set_jobs(std::min(jobs, 2 * jobs / width));
        const os::TemporaryDirectory folder;
        const auto file_of = [&](std::size_t index) {
            return path::join(folder.path(), std::to_string(index));
        };
        const auto work = [&](std::size_t index) {
            log::set_threshold(log::Level::warning);
            os::write_file(file_of(index), as_stored(auditor.report_on(targets[index])));
        };
        os::supervise_each(targets.size(), width, work, [&](std::size_t done, std::size_t oldest) {
            log::set_status(fmt::format("audited {} of {}, now {}", done, targets.size(),
                                        text::printable(targets[oldest].label)));
        });
        for (std::size_t index = 0; index < targets.size(); ++index) {
            try {
                reports.push_back(read_json_report(os::read_file(file_of(index))).at(0));
            } catch (const Error&) {
                reports.push_back({.problem = "the process that audited it has ended early"});
            }
        }
    }
    log::set_status("");
    for (std::size_t index = 0; index < targets.size(); ++index) {
        identify(targets[index], reports[index]);
    }
    return reports;
}

}  // namespace pyext::audit
