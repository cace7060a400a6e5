#include "commands/build/extensions.hpp"

#include "os/files.hpp"
#include "python/bindings/target_conversions.hpp"
#include "python/bindings/toolchain_conversions.hpp"
#include "toolchain/ninja_commands.hpp"

namespace pyext::python {
namespace {

std::optional<std::string> variable_that_dropped_optimisation(py::handle compiler,
                                                              const py::list& descriptions,
                                                              const py::object& environment) {
    const auto state = compiler_state(compiler);
    std::vector<toolchain::Target> targets;
    for (const py::handle description : descriptions) {
        targets.push_back(described_target(description).value_or(toolchain::Target{}));
    }
    return state ? toolchain::variable_that_dropped_optimisation(*state, targets,
                                                                 as_variables(environment))
                 : std::nullopt;
}

}  // namespace

PYEXT_BINDINGS(extensions, module) {
    module.def("module_file", on_text(&commands::module_file));
    module.def("init_function_stem", on_text(&commands::init_function_stem));
    // A file that is changed from now on will be later than this.
    module.def("file_clock_ns", [] { return os::file_clock_ns() - 1; });
    module.def("is_already_built", &commands::is_already_built);
    module.def("depends_to_ship", &commands::depends_to_ship);
    module.def("ninja_compiles", &toolchain::ninja_compiles);
    module.def("variable_that_dropped_optimisation", &variable_that_dropped_optimisation);
}

}  // namespace pyext::python
