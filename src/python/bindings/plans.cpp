#include "exec/lookahead/build_plan.hpp"
#include "exec/lookahead/prediction.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "python/bindings/target_conversions.hpp"
#include "store/blob.hpp"

namespace pyext::python {
namespace {

using exec::BuildPlan;

BuildPlan make_plan(const py::object& command, const py::list& targets,
                    const py::function& describe) {
    return {targets.size(),
            {[command] { return compiler_state(field_of(command, "compiler")); },
             [targets, describe](std::size_t index) {
                 return described_target(describe(targets[index]));
             }}};
}

std::vector<Strings> predict_target(py::handle compiler, py::handle description) {
    const auto state = compiler_state(compiler);
    const auto target = described_target(description);
    return state && target
               ? exec::or_no_guess([&] { return exec::predict_commands(*state, *target); })
               : std::vector<Strings>();
}

std::vector<Strings> predict_compiles(py::handle compiler, const Strings& sources,
                                      const Strings& objects, const py::object& common,
                                      const py::object& after) {
    const auto state = compiler_state(compiler);
    const auto first = compile_arguments(common);
    const auto last = compile_arguments(after);
    return state && first && last ? exec::predict_compiles(*state, sources, objects, *first, *last)
                                  : std::vector<Strings>();
}

void copy_to_usual_paths(const std::map<std::string, std::string>& moved) {
    for (const auto& [usual, own] : moved) {
        if (os::is_file(own) && os::is_directory(path::dirname(usual))) {
            static_cast<void>(store::Blob::of(own).publish(usual));
        }
    }
}

}  // namespace

PYEXT_BINDINGS(plans, module) {
    py::class_<BuildPlan>(module, "BuildPlan", py::module_local())
        .def(py::init(&make_plan))
        .def("moved_objects", &BuildPlan::moved_objects)
        .def("predict", [](BuildPlan& plan) { return plan.predict(); })
        .def("predict_ninja", &BuildPlan::predict_ninja)
        .def("reach", &BuildPlan::reach)
        .def("finish", &BuildPlan::finish)
        .def("forget_prediction", &BuildPlan::forget_prediction);
    module.def("copy_to_usual_paths", &copy_to_usual_paths);
    module.def("predict_target", &predict_target);
    module.def("predict_compiles", &predict_compiles);
}

}  // namespace pyext::python
