#pragma once

#include "ipc/record.hpp"
#include "os/process.hpp"

/// `pyext launch`, which runs in a compiler's place, through the cache and with the build's
/// repairs. Outside a build it becomes the compiler. Each of these gives the exit status.
namespace pyext::driver {

/// As CMake's launcher.
[[nodiscard]] int launch(Strings argv);
/// For the program `file`, which make was starting as `argv`.
[[nodiscard]] int launch_intercepted(const std::string& file, Strings argv);
/// The same below a compiler's wrapper, which is the job of `folder` and is traced into `log`.
[[nodiscard]] int launch_wrapped(const std::string& folder, const std::string& log,
                                 const std::string& file, const Strings& argv);

/// What a child of the script may have to do with compiles that pyext does not start itself.
enum class Compiles : std::uint8_t { none, by_script, by_make };
[[nodiscard]] Compiles compiles_of(const Strings& argv);

/// Whether every compile and link must come through pyext, whichever program starts it.
[[nodiscard]] bool watches_all_compiles(const ipc::Record& attempt);

}  // namespace pyext::driver
