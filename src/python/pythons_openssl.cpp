#include "python/pythons_openssl.hpp"

#include <dlfcn.h>

#include "python/binding.hpp"

namespace pyext::python {

void load_pythons_openssl(const char* name) {
    const auto suffix =
        py::module_::import("_imp").attr("extension_suffixes")().cast<Strings>().at(0);
    for (const py::handle entry : py::module_::import("sys").attr("path")) {
        if (const auto folder = py::str(entry).cast<std::string>();
            folder.ends_with("/lib-dynload")) {
            ::dlopen((folder + "/" + name + suffix).c_str(), RTLD_LAZY);
        }
    }
}

}  // namespace pyext::python
