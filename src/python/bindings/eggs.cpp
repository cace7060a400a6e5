#include "commands/egg/egg.hpp"
#include "commands/egg/egg_info.hpp"
#include "commands/egg/wheel_to_egg.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::commands::WheelName, project_name, version, build, py_version, abi, platform);

namespace pyext::python {

PYEXT_BINDINGS(egg_info, module) {
    module.def("check_name", on_text(&commands::check_egg_name));
    module.def("normal_tags", on_text(&commands::normal_version_tags));
    module.def("with_tags", on_text(&commands::with_version_tags));
    module.def("basename", on_text(&commands::egg_basename));
    module.def("top_level_text", on_text(&commands::top_level_text));
    module.def("write_safety_flag", &commands::write_safety_flag);
}

PYEXT_BINDINGS(eggs, module) {
    module.def("files", &commands::egg_files);
    module.def("stub", on_text(&commands::egg_stub));
    module.def("remove_sources", &commands::remove_egg_sources);
    module.def("needs_real_files", on_text(&commands::needs_real_files));
    module.def("parse_wheel_name", &commands::parse_wheel_name);
    module.def("find_dist_info", &commands::find_dist_info);
    module.def("move_tree_into", &commands::move_tree_into);
    module.def("rearrange_wheel", &commands::rearrange_as_egg);
}

}  // namespace pyext::python
