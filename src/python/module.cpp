#include <map>
#include <memory>

#include "os/sha1.hpp"
#include "python/binding.hpp"
#include "python/pythons_openssl.hpp"

namespace pyext::python {
namespace {

using AreaBinder = void (*)(py::module_&);

std::multimap<std::string, AreaBinder>& known_areas() {
    static std::multimap<std::string, AreaBinder> areas;
    return areas;
}

/// Binding costs start-up time, so a run pays only for the areas that it uses.
py::module_ load_area(const std::string& name) {
    const auto [first, last] = known_areas().equal_range(name);
    if (first == last) {
        throw py::attribute_error("pyext._engine has no attribute " + text::quoted(name));
    }
    py::module_ engine = py::module_::import("pyext._engine");
    // A script's threads may ask for one area at the same time.
    const py::module_ import_lock = py::module_::import("_imp");
    import_lock.attr("acquire_lock")();
    const auto release = [](const py::module_* lock) { lock->attr("release_lock")(); };
    const std::unique_ptr<const py::module_, decltype(release)> held(&import_lock);
    const py::dict bound = engine.attr("__dict__");
    if (!bound.contains(name)) {
        const std::string full_name = "pyext._engine." + name;
        auto area = py::reinterpret_steal<py::module_>(PyModule_New(full_name.c_str()));
        for (auto entry = first; entry != last; ++entry) {
            entry->second(area);
        }
        py::module_::import("sys").attr("modules")[full_name.c_str()] = area;
        bound[name.c_str()] = area;
    }
    return bound[name.c_str()];
}

void translate_error(std::exception_ptr raised) {
    try {
        std::rethrow_exception(std::move(raised));
    } catch (const Error& error) {
        set_python_error(error);
    }
}

}  // namespace

bool register_area(const char* name, AreaBinder bind) noexcept {
    known_areas().emplace(name, bind);
    return true;
}

}  // namespace pyext::python

// Scripts ask `sys._is_gil_enabled()` to choose their flags, so importing this must not turn it on.
PYBIND11_MODULE(_engine, module, pybind11::mod_gil_not_used()) {
    pybind11::register_local_exception_translator(&pyext::python::translate_error);
    pyext::python::share_name_codec();
    if (pyext::os::hashes_with_shared_library()) {
        pyext::python::load_pythons_openssl("_hashlib");
    }
    module.attr("version") = PYEXT_VERSION;
    // Every `from` import asks for this, and a refusal from C++ costs an unwinding of the stack.
    module.attr("__path__") = pybind11::list();
    module.def("__getattr__", &pyext::python::load_area);
}
