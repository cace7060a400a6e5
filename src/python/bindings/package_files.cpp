#include "commands/build/package_files.hpp"

#include "commands/build/build_folder.hpp"
#include "commands/build/build_layout.hpp"
#include "commands/build/state_place.hpp"
#include "commands/egg/egg_info.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::commands::ManifestData, files, unlisted_packages);
PYEXT_RECORD(pyext::commands::BuildTarget, platform, cache_tag, major, minor, abi_flags);

namespace pyext::python {

PYEXT_BINDINGS(package_files, module) {
    using commands::BuildFolder;
    py::class_<BuildFolder>(module, "BuildFolder", py::module_local())
        .def(py::init<const std::string&, const std::string&>())
        .def("claim", &BuildFolder::claim)
        .def("settle", &BuildFolder::settle)
        .def("prepare",
             [](BuildFolder& folder, const std::string& owner, const std::string& source,
                const std::string& target,
                bool compare_mode) { folder.prepare(owner, {source, target}, compare_mode); })
        .def("add_modules",
             [](BuildFolder& folder, const std::string& build_lib,
                const std::vector<commands::FoundModule>& modules, bool force) {
                 folder.fill("build_py", commands::module_copies(build_lib, modules),
                             {.keep_mode = false}, force);
             })
        .def("add_data", [](BuildFolder& folder, const std::vector<commands::PackageData>& data,
                            bool keep_mode, bool force) {
            folder.fill("build_py", commands::data_copies(data),
                        {.keep_mode = keep_mode, .make_writable = true}, force);
        });
    module.def("forget_build_state", &commands::forget_build_state);
    module.def("check_package", &commands::check_package);
    module.def("require_namespace_declaration", &commands::require_namespace_declaration);
    module.def("package_modules", &commands::package_modules);
    module.def("warn_of_miscased_keys", &commands::warn_of_miscased_keys);
    module.def("find_data_files", [](const Text<Strings>& patterns, bool recursive) {
        return commands::find_data_files(sought_names(patterns), {.recursive = recursive});
    });
    module.def("exclude_data_files", [](Strings files, const Text<Strings>& patterns) {
        return commands::exclude_data_files(std::move(files), sought_names(patterns));
    });
    module.def("names_relative_to", &commands::names_relative_to);
    module.def("require_relative", &commands::require_relative);
    module.def("without_build_files", &commands::without_build_files);
    module.def("assign_manifest_data", &commands::assign_manifest_data);
}

PYEXT_BINDINGS(build_layout, module) {
    module.def("folders", &commands::build_folders);
    module.def("remove_if_empty", &commands::remove_if_empty);
    module.def("remove_oldest", &commands::remove_oldest);
}

}  // namespace pyext::python
