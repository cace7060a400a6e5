#include "commands/build/cmake_extension.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::commands::CMakeExtension, name, source_dir, targets, defines, build_dir, python,
             pybind11_dir, debug);
PYEXT_RECORD(pyext::commands::CMakeProducts, module, libraries);

namespace pyext::python {

PYEXT_BINDINGS(cmake, module) {
    module.def("prepare", &commands::prepare_cmake_tree);
    module.def("note_configured", &commands::note_cmake_configured);
    module.def("build_command", &commands::cmake_build_command);
    module.def("products", &commands::cmake_products);
    module.def("source_files", &commands::cmake_source_files);
}

}  // namespace pyext::python
