#include "commands/wheel/editable.hpp"
#include "project/options/config_settings.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::project::HookArguments, global_args, build_args, editable_args, variables);
PYEXT_RECORD(pyext::commands::SourceLayout, root, package_dir, packages, modules);

namespace pyext::python {

PYEXT_BINDINGS(backend, module) {
    module.def("translate_config_settings", &project::translate_config_settings);
    module.def("import_folders", &commands::import_folders);
    module.def("import_locations", &commands::import_locations);
    module.def("make_link_tree", &commands::make_link_tree);
}

}  // namespace pyext::python
