#pragma once

#include "archive/zip_writer.hpp"

namespace pyext::python {

/// Runs Python's signal handlers, and throws what they raise.
void raise_pending_signal();

/// For an archive that is about to be written. Keep the GIL meanwhile: it is needed often, to
/// notice Ctrl-C.
[[nodiscard]] archive::ZipOptions zip_options(bool is_stored = false);

}  // namespace pyext::python
