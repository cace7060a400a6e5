#include "python/bindings/target_conversions.hpp"

#include "python/bindings/toolchain_conversions.hpp"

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

CompilerState read_compiler(py::handle compiler) {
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

Strings read_compile_arguments(const py::object& given) {
    if (!py::isinstance<py::dict>(given)) {
        return as_arguments(given, "extra_compile_args");
    }
    return arguments_in(given, given.contains("cxx") ? "cxx" : "gcc");
}

Target read_target(py::handle description) {
    Target target;
    target.sources = arguments_in(description, "sources");
    target.settings = search_settings(description, "define_macros", "extra_objects");
    for (const std::string& name : arguments_in(description, "undef_macros")) {
        target.settings.macros.push_back({toolchain::Macro::Action::undefine, name, std::nullopt});
    }
    target.compile_arguments = read_compile_arguments(field_of(description, "extra_compile_args"));
    const py::object given = field_of(description, "extra_compile_args");
    target.nvcc_arguments =
        py::isinstance<py::dict>(given) ? arguments_in(given, "nvcc") : target.compile_arguments;
    target.link_arguments = arguments_in(description, "extra_link_args");
    read_field(description, "build_temp", target.build_temp);
    read_field(description, "language", target.language);
    read_field(description, "output", target.output);
    read_field(description, "debug", target.debug);
    target.sources = toolchain::translated_sources(target.sources, target.language.value_or(""));
    return target;
}

template <typename Read>
auto if_understood(const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Error&) {
        return std::nullopt;
    } catch (const py::builtin_exception&) {
        return std::nullopt;
    } catch (const py::error_already_set& raised) {
        if (!raised.matches(PyExc_UnicodeEncodeError)) {
            throw;
        }
        return std::nullopt;
    }
}

}  // namespace

std::optional<CompilerState> compiler_state(py::handle compiler) {
    return if_understood([&] { return read_compiler(compiler); });
}

std::optional<Target> described_target(py::handle description) {
    return if_understood([&] { return read_target(description); });
}

std::optional<Strings> compile_arguments(const py::object& given) {
    return if_understood([&] { return read_compile_arguments(given); });
}

}  // namespace pyext::python
