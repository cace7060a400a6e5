#pragma once

#include "interpreters/target.hpp"
#include "ipc/record.hpp"

namespace pyext::driver {

/// Does the job of the pip that pip has started, with `argv`, to fill a build environment. That is
/// most of the time that pip spends on a small package. Gives the exit status.
///
/// The stand-in takes the place of setuptools. Other requirements are installed once for each
/// parent pip, and then copied: a later pip must see what the index has by then.
[[nodiscard]] int fill_build_environment(const ipc::Record& run, const settings::Settings& settings,
                                         const interpreters::TargetPython& python, Strings argv);

}  // namespace pyext::driver
