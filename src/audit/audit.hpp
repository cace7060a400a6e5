#pragma once

#include <memory>

#include "audit/report/report.hpp"
#include "driver/build.hpp"

namespace pyext::audit {

/// Adds what each attempt of a build has done to a report.
class BuildObserver final : public driver::Observer {
public:
    explicit BuildObserver(TargetReport& report);
    BuildObserver(const BuildObserver&) = delete;
    BuildObserver& operator=(const BuildObserver&) = delete;
    ~BuildObserver() override;

    int run(const sandbox::Sandbox& box, const sandbox::Command& command,
            ipc::Record attempt) override;
    void conclude(const std::vector<repair::Applied>& repairs,
                  const repair::Verdict& verdict) override;

private:
    struct Seen;

    TargetReport& report_;
    std::unique_ptr<Seen> seen_;
};

}  // namespace pyext::audit
