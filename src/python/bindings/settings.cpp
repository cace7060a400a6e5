#include "settings/settings.hpp"

#include "python/binding.hpp"

namespace pyext::python {

PYEXT_BINDINGS(settings, module) {
    module.def("value", &settings::value, "name"_a);
    module.def("enabled", &settings::enabled, "name"_a);
    module.def("count", &settings::count, "name"_a);
}

}  // namespace pyext::python
