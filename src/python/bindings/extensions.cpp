#include "commands/build/extensions.hpp"

#include "os/files.hpp"
#include "python/bindings/toolchain_conversions.hpp"
#include "toolchain/ninja_commands.hpp"
#include "toolchain/prediction.hpp"

namespace pyext::python {
namespace {

using toolchain::CompilerState;
using toolchain::Target;

Strings arguments_in(py::handle source, const char* name) {
    return as_arguments(field_of(source, name), name);
}

toolchain::SearchSettings search_settings(py::handle source, const char* macros,
                                          const char* objects) {
    const py::object definitions = field_of(source, macros);
    return {.macros = as_macros(py::isinstance<py::list>(definitions) ? definitions : py::list()),
            .include_dirs = arguments_in(source, "include_dirs"),
            .libraries = arguments_in(source, "libraries"),
            .library_dirs = arguments_in(source, "library_dirs"),
            .runtime_library_dirs = arguments_in(source, "runtime_library_dirs"),
            .objects = arguments_in(source, objects)};
}

CompilerState compiler_state(py::handle compiler) {
    CompilerState state{
        .compiler_so = arguments_in(compiler, "compiler_so"),
        .compiler_so_cxx = arguments_in(compiler, "compiler_so_cxx"),
        .linkers = compiler.cast<toolchain::Linkers>(),
        .settings = search_settings(compiler, "macros", "objects"),
        .object_suffixes = {},
        .languages = languages_of(compiler),
        .python = as_variables(py::module_::import("sysconfig").attr("get_config_vars")())};
    read_field(compiler, "out_extensions", state.object_suffixes);
    extend(state.settings.include_dirs,
           arguments_in(py::type::handle_of(compiler), "include_dirs"));
    extend(state.settings.library_dirs,
           arguments_in(py::type::handle_of(compiler), "library_dirs"));
    return state;
}

/// torch and its imitators keep the arguments in a dict, with one list for each compiler.
Strings compile_arguments_guess(const py::object& given) {
    if (!py::isinstance<py::dict>(given)) {
        return as_arguments(given, "extra_compile_args");
    }
    return arguments_in(given, given.contains("cxx") ? "cxx" : "gcc");
}

Target described_target(py::handle description) {
    Target target;
    target.sources = arguments_in(description, "sources");
    target.settings = search_settings(description, "define_macros", "extra_objects");
    for (const std::string& name : arguments_in(description, "undef_macros")) {
        target.settings.macros.push_back({toolchain::Macro::Action::undefine, name, std::nullopt});
    }
    target.compile_arguments = compile_arguments_guess(field_of(description, "extra_compile_args"));
    target.link_arguments = arguments_in(description, "extra_link_args");
    read_field(description, "build_temp", target.build_temp);
    read_field(description, "moved_objects", target.moved_objects);
    read_field(description, "language", target.language);
    read_field(description, "output", target.output);
    read_field(description, "debug", target.debug);
    target.sources = toolchain::translated_sources(target.sources, target.language.value_or(""));
    return target;
}

/// What cannot be understood is not predicted. If it is really wrong, the build says so later.
template <typename Guess>
auto or_no_guess(const Guess& guess) -> decltype(guess()) {
    try {
        return guess();
    } catch (const Error&) {
        return {};
    } catch (const py::builtin_exception&) {
        return {};
    }
}

std::vector<Target> described_targets(const py::list& descriptions) {
    std::vector<Target> targets;
    for (const py::handle description : descriptions) {
        targets.push_back(or_no_guess([&] { return described_target(description); }));
    }
    return targets;
}

void bind_forecasts(py::module_& module) {
    module.def("forecast", [](py::handle compiler, py::handle target) {
        return or_no_guess(
            [&] { return forecast(compiler_state(compiler), described_target(target)); });
    });
    module.def("forecast_compiles",
               [](py::handle compiler, const Strings& sources, const Strings& objects,
                  py::handle common, const py::object& after) {
                   return or_no_guess([&] {
                       return forecast_compiles(compiler_state(compiler), sources, objects,
                                                as_arguments(common, "cc_args"),
                                                compile_arguments_guess(after));
                   });
               });
    module.def("forecast_ninja_compiles",
               [](py::handle compiler, py::handle target, const Strings& model) {
                   return or_no_guess([&] {
                       return forecast_ninja_compiles(compiler_state(compiler),
                                                      described_target(target), model);
                   });
               });
    module.def("private_objects", [](py::handle compiler, const py::list& targets) {
        return or_no_guess(
            [&] { return private_objects(compiler_state(compiler), described_targets(targets)); });
    });
    module.def("variable_that_dropped_optimisation",
               [](py::handle compiler, const py::list& targets, const py::object& environment) {
                   return or_no_guess([&] {
                       return variable_that_dropped_optimisation(compiler_state(compiler),
                                                                 described_targets(targets),
                                                                 as_variables(environment));
                   });
               });
}

}  // namespace

PYEXT_BINDINGS(extensions, module) {
    module.def("module_file", &commands::module_file);
    module.def("init_function_stem", &commands::init_function_stem);
    // A file that is changed from now on will be later than this.
    module.def("file_clock_ns", [] { return os::file_clock_ns() - 1; });
    module.def("is_already_built", &commands::is_already_built);
    module.def("depends_to_ship", &commands::depends_to_ship);
    module.def("ninja_compiles", &toolchain::ninja_compiles);
    bind_forecasts(module);
}

}  // namespace pyext::python
