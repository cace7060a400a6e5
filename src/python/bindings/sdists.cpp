#include "archive/tree_archive.hpp"
#include "project/pyproject/build_system.hpp"
#include "python/binding.hpp"
#include "python/bindings/zip_options.hpp"
#include "python/current_build.hpp"

PYEXT_RECORD_WITH_TEXT(pyext::project::BuildSystem, "requirements backend", requirements, backend,
                       backend_path);

namespace pyext::python {

PYEXT_BINDINGS(sdists, module) {
    module.def("write_tar", [](const std::string& path, const std::string& folder, bool gzip,
                               const std::string& user, const std::string& group) {
        const int level = archive::ZipOptions::of(current_settings(), nullptr).level;
        archive::write_tree_as_tar(path, folder, gzip ? std::optional(level) : std::nullopt,
                                   {user, group});
    });
    module.def("write_zip", [](const std::string& path, const std::string& folder) {
        archive::write_tree_as_zip(path, folder, zip_options());
    });
    module.def("installed_backend", []() -> std::string {
        try {
            const project::BuildSystem system = project::read_build_system();
            return system.backend_path.empty() ? system.backend : "";
        } catch (const Error&) {
            return "";
        }
    });
    module.def("read_build_system", &project::read_build_system);
}

}  // namespace pyext::python
