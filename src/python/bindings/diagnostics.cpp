#include "os/colour.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/remedies.hpp"
#include "project/legacy_table.hpp"
#include "project/python2.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"

namespace pyext::python {
namespace {

os::NeedyPython this_python() {
    const py::module_ sys = py::module_::import("sys");
    const os::Environment variables = variables_at_activation();
    os::NeedyPython python{.executable = sys.attr("executable").cast<std::string>(),
                           .is_isolated = is_isolated_by_frontend() || current_attempt().installed};
    const std::string active = os::value_in(variables, "VIRTUAL_ENV");
    if (!python.is_isolated && !active.empty() && !current_settings().python &&
        path::real(active) != path::real(sys.attr("prefix").cast<std::string>())) {
        python.unused_environment = active;
    }
    return python;
}

}  // namespace

PYEXT_BINDINGS(remedies, module) {
    module.def("for_module",
               [](const std::string& name) { return os::remedy_for_module(name, this_python()); });
    module.def("for_keyword",
               [](const std::string& name) { return os::remedy_for_keyword(name, this_python()); });
    module.def("for_program", &os::remedy_for_program);
}

PYEXT_BINDINGS(colour, module) {
    module.def("is_shown_on", &log::has_colours);
    module.def("paint_labels", on_text(&colour::paint_labels));
}

PYEXT_BINDINGS(legacy, module) {
    module.def("message", [](const std::string& name, const Text<>& detail) {
        const project::LegacyApi* const api = project::find_legacy_api(name);
        return make_text(project::legacy_message(api != nullptr ? *api : throw py::key_error(name),
                                                 detail.value));
    });
    module.def("python2_syntax", on_text(&project::python2_syntax));
    module.def("python2_name", on_text(&project::python2_name));
}

}  // namespace pyext::python
