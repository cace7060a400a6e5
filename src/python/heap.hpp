#pragma once

namespace pyext::python {

/// Backs the first megabytes of Python's object heap with huge pages, where the kernel allows.
/// Faulting them in 4 KiB at a time is a tenth of a small build. Call it before Python starts.
void use_huge_pages_for_first_arenas();

}  // namespace pyext::python
