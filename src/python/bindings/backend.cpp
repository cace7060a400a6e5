#include "commands/wheel/editable.hpp"
#include "os/frontend_folders.hpp"
#include "os/path.hpp"
#include "project/options/config_settings.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"

PYEXT_RECORD(pyext::project::HookArguments, global_args, build_args, editable_args);
PYEXT_RECORD(pyext::commands::SourceLayout, root, package_dir, packages, modules);

namespace pyext::python {

namespace {

/// Gives the variables that pass the hook's settings on to its children.
os::Environment begin_hook(const project::ConfigSettings& config) {
    const settings::Settings before(
        os::overlay(variables_at_activation(), os::current_environment()));
    settings::Settings after = project::with_config_settings(before, config);
    // A folder with a random name would defeat the cache, and is gone before anyone debugs.
    if (!after.portable_paths.is_given() && !after.rebuild &&
        (is_isolated_by_frontend() || os::frontend_folder_of(path::current_directory()))) {
        after.portable_paths = true;
    }
    use_settings(after);
    // The script has yet to run, and what it reads is among the modules' inputs.
    if (current_settings().rebuild && !current_settings().sandbox) {
        py::module_::import("pyext._rebuild.inputs").attr("watch")(config);
    }
    return current_settings().variables();
}

}  // namespace

PYEXT_BINDINGS(backend, module) {
    module.def("begin_hook", &begin_hook);
    module.def("rebuilds_on_import", []() -> bool { return current_settings().rebuild; });
    module.def("translate_config_settings", &project::translate_config_settings);
    module.def("import_folders", &commands::import_folders);
    module.def("import_locations", &commands::import_locations);
    module.def("make_link_tree", &commands::make_link_tree);
}

}  // namespace pyext::python
