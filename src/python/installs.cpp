#include "commands/install_scheme.hpp"
#include "commands/installed_files.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::commands::InstallOptions, user, home, prefix, exec_prefix, install_base,
             install_platbase, install_userbase, install_lib, install_purelib, install_platlib,
             install_headers, install_scripts, install_data, install_layout);
PYEXT_RECORD(pyext::commands::InstallingPython, prefix, exec_prefix, is_debian_system);
PYEXT_RECORD(pyext::commands::InstallBases, scheme, options);

namespace pyext::python {

PYEXT_BINDINGS(installs, module) {
    module.def("check_options", &commands::check_install_options);
    module.def("choose_bases", &commands::choose_install_bases);
    module.def("schemes", &commands::install_schemes);
    module.def("egg_info", &commands::install_egg_info);
    module.def("copy_tree_except", &commands::copy_tree_except);
    module.def("with_parent_packages", &commands::with_parent_packages);
    module.def("namespace_init_files", &commands::namespace_init_files);
    module.def("namespace_pth_line", &commands::namespace_pth_line);
    module.def("script_header", &commands::script_header);
    module.def("entry_point_script", &commands::entry_point_script);
    module.def("write_script", &commands::write_script);
}

}  // namespace pyext::python
