#pragma once

#include "port/report/report.hpp"

namespace pyext::port {

/// The newest Python on which the report's pins need no change.
[[nodiscard]] OlderPython older_python_for(const Report& report, Catalog& catalog);

}  // namespace pyext::port
