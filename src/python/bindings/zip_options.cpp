#include "python/bindings/zip_options.hpp"

#include <dlfcn.h>

#include "python/binding.hpp"
#include "python/current_build.hpp"

namespace pyext::python {
namespace {

/// libzip brings the system's libcrypto, which must not get in before the one that this Python's
/// `ssl` was built for.
void load_pythons_libcrypto() {
    const auto suffix =
        py::module_::import("_imp").attr("extension_suffixes")().cast<Strings>().at(0);
    for (const py::handle entry : py::module_::import("sys").attr("path")) {
        if (const auto folder = py::str(entry).cast<std::string>();
            folder.ends_with("/lib-dynload")) {
            ::dlopen((folder + "/_hashlib" + suffix).c_str(), RTLD_LAZY);
        }
    }
}

}  // namespace

void raise_pending_signal() {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
    }
}

archive::ZipOptions zip_options(bool is_stored) {
    load_pythons_libcrypto();
    archive::ZipOptions options =
        archive::ZipOptions::of(current_settings(), current_cache().get());
    options.level = is_stored ? 0 : options.level;
    options.checkpoint = &raise_pending_signal;
    return options;
}

}  // namespace pyext::python
