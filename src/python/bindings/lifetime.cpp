#include "python/bindings/jobs.hpp"

namespace pyext::python {
namespace {

void start_early(const Strings& argv) try {
    current_executor().start_early(argv, [] {
        finish_jobs_at_exit();
        return capture_context();
    });
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a wrong setting is reported at its use.
}

py::list with_finalizers(const py::list& objects) {
    py::list found;
    for (const py::handle object : objects) {
        const PyTypeObject* const type = Py_TYPE(object.ptr());
        if (type->tp_finalize != nullptr || type->tp_del != nullptr) {
            found.append(object);
        }
    }
    return found;
}

}  // namespace

PYEXT_BINDINGS(lifetime, module) {
    module.def("start_early", &start_early);
    module.def("with_finalizers", &with_finalizers);
}

}  // namespace pyext::python
