#include "os/colour.hpp"
#include "os/log.hpp"
#include "os/remedies.hpp"
#include "project/legacy_table.hpp"
#include "project/python2.hpp"
#include "python/binding.hpp"

namespace pyext::python {

PYEXT_BINDINGS(remedies, module) {
    module.def("for_module", &os::remedy_for_module);
    module.def("for_keyword", &os::remedy_for_keyword);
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
