#include "archive/tree_archive.hpp"
#include "project/pyproject/build_system.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::project::BuildSystem, requirements, backend, backend_path);

namespace pyext::python {

PYEXT_BINDINGS(sdists, module) {
    module.def("write_tar", [](const std::string& path, const std::string& folder, bool gzip,
                               const std::string& user, const std::string& group) {
        archive::write_tree_as_tar(
            path, folder, gzip ? archive::TarCompression::gzip : archive::TarCompression::none,
            {user, group});
    });
    module.def("write_zip", &archive::write_tree_as_zip);
    module.def("read_build_system", &project::read_build_system);
}

}  // namespace pyext::python
