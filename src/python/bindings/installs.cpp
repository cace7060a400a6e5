#include "commands/install/egg_link.hpp"
#include "commands/install/install_scheme.hpp"
#include "commands/install/install_words.hpp"
#include "commands/install/installed_files.hpp"
#include "project/installed.hpp"
#include "project/plugins.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::commands::InstallOptions, user, home, prefix, exec_prefix, install_base,
             install_platbase, install_userbase, install_lib, install_purelib, install_platlib,
             install_headers, install_scripts, install_data, install_layout);
PYEXT_RECORD(pyext::commands::InstallingPython, prefix, exec_prefix, is_debian_system);
PYEXT_RECORD(pyext::commands::InstallBases, scheme, options);
PYEXT_RECORD_WITH_TEXT(pyext::project::Plugin, "name module attribute", name, module, attribute);

namespace pyext::python {

PYEXT_BINDINGS(installs, module) {
    module.def("check_options", &commands::check_install_options);
    module.def("choose_bases", &commands::choose_install_bases);
    module.def("with_braced_variables", on_text(&commands::with_braced_variables));
    module.def("link_project", &commands::link_project);
    module.def("unlink_project", &commands::unlink_project);
    module.def("schemes", &commands::install_schemes);
    module.def("egg_info", &commands::install_egg_info);
    module.def("copy_tree_except", &commands::copy_tree_except);
    module.def("with_parent_packages", &commands::with_parent_packages);
    module.def("namespace_init_files", &commands::namespace_init_files);
    module.def("namespace_pth_line", on_text(&commands::namespace_pth_line));
    module.def("script_header", on_text(&commands::script_header));
    module.def("entry_point_script", on_text(&commands::entry_point_script));
    module.def("write_script", [](const std::string& file, const Text<>& content) {
        commands::write_script(file, content.value);
    });
}

PYEXT_BINDINGS(installed, module) {
    module.def("plugins", &project::find_plugins);
    module.def("require", [](const Text<Strings>& requirements, const Strings& search_path,
                             const std::string& python, const std::string& asker) {
        project::require_installed(requirements.value, search_path, python, asker);
    });
    module.def("to_install", on_text(&project::requirements_to_install));
    module.def("unmet", [](const Text<Strings>& requirements, const Strings& search_path) {
        return from_text(project::unmet_requirements(requirements.value, search_path));
    });
    module.def("unproven", [](const Text<Strings>& requirements, const Strings& search_path) {
        return from_text(project::unproven_requirements(requirements.value, search_path));
    });
    module.def("metadata_paths", [](const std::string& folder) {
        Strings paths;
        for (const auto& found : project::installed_distributions({folder})) {
            paths.push_back(found.metadata_path);
        }
        return paths;
    });
}

}  // namespace pyext::python
