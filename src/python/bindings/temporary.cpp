#include "os/temporary.hpp"

#include <optional>

#include "python/binding.hpp"

namespace pyext::python {
namespace {

struct ScopedFolder {
    std::string parent;
    std::optional<os::TemporaryDirectory> made{};

    const std::string& enter() {
        using Name = os::TemporaryDirectory::Name;
        return made.emplace(parent, parent.empty() ? Name::plain : Name::hidden).path();
    }
};

}  // namespace

PYEXT_BINDINGS(temporary, module) {
    py::class_<ScopedFolder>(module, "Folder", py::module_local())
        .def(py::init<std::string>(), "parent"_a = "")
        .def("__enter__", &ScopedFolder::enter)
        .def("__exit__", [](ScopedFolder& self, const py::args&) { self.made.reset(); });
}

}  // namespace pyext::python
