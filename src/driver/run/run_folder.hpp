#pragma once

#include <string>

#include "exec/nested/outer_run.hpp"
#include "os/temporary.hpp"
#include "settings/settings.hpp"

namespace pyext::driver {

/// What the builds below one command share, for as long as this lives.
class RunFolder {
public:
    explicit RunFolder(const settings::Settings& settings);

    /// Becomes `argv`, with every build below it taken over. Call it in a child.
    [[noreturn]] void become(Strings argv) const;
    [[nodiscard]] Strings account() const;

private:
    os::TemporaryDirectory folder_;
    exec::OuterRun run_;
};

/// `flags`, on top of this process's variables and of the settings of any `pyext run` above it.
[[nodiscard]] settings::Settings effective_settings(const settings::Settings& flags);

/// Below `pyext run`: takes its library out of this process's variables, and names the run there.
void join_outer_run();
/// The reverse of joining, for a Python that pyext has looked at and leaves as it is.
void leave_outer_run(const exec::OuterRun& run);

}  // namespace pyext::driver
