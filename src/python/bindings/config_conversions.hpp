#pragma once

#include "project/config/config_value.hpp"
#include "python/binding.hpp"

namespace pyext::python {

/// A value that is static gets the mark of `setuptools._static`.
py::object from_config(const project::ConfigValue& value);

/// Numbers, dates and other objects become `none`: no setting takes them.
project::ConfigValue to_config(py::handle source);

}  // namespace pyext::python
