#include <map>

#include "python/binding.hpp"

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
    py::module_ area = py::module_::import("pyext._engine").def_submodule(name.c_str());
    for (auto entry = first; entry != last; ++entry) {
        entry->second(area);
    }
    return area;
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

PYBIND11_MODULE(_engine, module) {
    pybind11::register_local_exception_translator(&pyext::python::translate_error);
    pyext::python::share_name_codec();
    module.attr("version") = PYEXT_VERSION;
    // Every `from` import asks for this, and a refusal from C++ costs an unwinding of the stack.
    module.attr("__path__") = pybind11::list();
    module.def("__getattr__", &pyext::python::load_area);
}
