#include "project/config/config_edit.hpp"
#include "project/config/config_search.hpp"
#include "project/config/ini.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::project::ConfigFolders, distutils, home);
PYEXT_RECORD_WITH_TEXT(pyext::project::ConfigEdit, "section key value", section, key, value);

namespace pyext::python {

PYEXT_BINDINGS(config_files, module) {
    module.def("path", &project::config_file_path);
    module.def("find", &project::find_config_files);
    module.def("mention", &project::config_files_mention);
    module.def("edit", &project::edit_config_file);
    module.def("is_install_location", &project::is_install_location);
}

PYEXT_BINDINGS(ini, module) {
    module.def("read", [](const std::string& file) {
        py::dict sections;
        for (const auto& section : project::read_ini(file)) {
            py::dict options;
            for (const auto& option : section.options) {
                options[make_text(option.key)] = make_text(option.value);
            }
            sections[make_text(section.name)] = options;
        }
        return sections;
    });
    module.def("line_of", [](const std::string& file, const Text<>& section, const Text<>& key) {
        return project::ini_line_of(file, section.value, key.value);
    });
}

}  // namespace pyext::python
