#include "python/bindings/zip_options.hpp"

#include "python/binding.hpp"
#include "python/current_build.hpp"
#include "python/pythons_openssl.hpp"

namespace pyext::python {

void raise_pending_signal() {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
    }
}

archive::ZipOptions zip_options(bool is_stored) {
    if (archive::loads_libzip()) {
        load_pythons_openssl("_hashlib");
    }
    archive::ZipOptions options =
        archive::ZipOptions::of(current_settings(), current_cache().get());
    options.level = is_stored ? 0 : options.level;
    options.checkpoint = &raise_pending_signal;
    return options;
}

}  // namespace pyext::python
