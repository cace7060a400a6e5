#include "driver/launch.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "python/bindings/toolchain_conversions.hpp"
#include "python/current_build.hpp"
#include "toolchain/makefile.hpp"
#include "toolchain/probes.hpp"
#include "toolchain/python_layout.hpp"
#include "toolchain/swig.hpp"
#include "toolchain/variables.hpp"

namespace pyext::python {
namespace {

using OptionalText = std::optional<std::string>;

toolchain::ExtraArguments extra_arguments(py::handle before, py::handle after, bool debug = false) {
    return {.before = as_arguments(before, "extra_preargs"),
            .after = as_arguments(after, "extra_link_args"),
            .debug = debug};
}

void bind_command_lines(py::module_& module) {
    using namespace toolchain;
    module.def("variable_names", [] { return text::split(variable_names); });
    module.def("split_quoted", on_text(&split_quoted));
    module.def("configured_executables",
               [](const py::object& python, const py::object& environment) {
                   const Variables recorded = as_variables(python);
                   const bool is_fast = current_settings().fast;
                   const auto chosen = [&](const std::string& name) {
                       const auto value = recorded(name);
                       return value && is_fast ? without_debug_flags(*value) : value;
                   };
                   return configured_executables(chosen, as_variables(environment));
               });
    module.def("preprocessor_options", [](py::handle macros, const py::list& include_dirs) {
        Strings folders;
        for (const py::handle folder : include_dirs) {
            folders.push_back(formatted(folder));
        }
        return preprocessor_options(as_macros(macros), folders);
    });
    module.def(
        "common_compile_arguments", [](const Strings& options, py::handle before, bool debug) {
            return common_compile_arguments(options, extra_arguments(before, py::none(), debug));
        });
    module.def("compile_command",
               [](py::handle compiler, const Strings& common, const std::string& source,
                  const std::string& object, py::handle after) {
                   return compile_command(as_arguments(compiler, "compiler_so"), common, source,
                                          object, as_arguments(after, "extra_compile_args"));
               });
    module.def("preprocess_command",
               [](py::handle preprocessor, const Strings& options, const std::string& source,
                  const OptionalText& output, py::handle before, py::handle after) {
                   return preprocess_command(as_arguments(preprocessor, "preprocessor"), options,
                                             source, output, extra_arguments(before, after));
               });
    module.def("runtime_path_options", [](const std::string& folder, const py::object& python) {
        return runtime_path_options(folder, as_variables(python));
    });
    module.def("needed_runtime_paths", [](const Strings& folders, const py::object& python) {
        return needed_runtime_paths(folders, as_variables(python));
    });
    module.def("linker_for",
               [](const Linkers& linkers, bool executable, std::string_view language) {
                   return linker_for(
                       linkers, executable ? LinkTarget::executable : LinkTarget::shared, language);
               });
    module.def("link_command",
               [](const Strings& linker, py::handle inputs, const std::string& output,
                  py::handle before, py::handle after, bool debug) {
                   return link_command(linker, as_arguments(inputs, "objects"), output,
                                       extra_arguments(before, after, debug));
               });
    module.def("archive_command", &archive_command);
    module.def("plan_swig", [](const Strings& sources, const Strings& of_command,
                               const Strings& of_extension, bool cxx) {
        SwigPlan plan = plan_swig(sources, {of_command, of_extension, cxx});
        return std::pair(std::move(plan.sources), std::move(plan.runs));
    });
}

void bind_toolchain_files(py::module_& module) {
    using namespace toolchain;
    module.def("object_path", [](std::string_view source, std::string_view folder,
                                 const ObjectSuffixes& suffixes, bool strip) {
        return object_path(source, folder, suffixes,
                           strip ? SourceFolders::strip : SourceFolders::keep);
    });
    module.def("detect_language", [](py::handle compiler, const Strings& sources) {
        return languages_of(compiler).detect(sources);
    });
    module.def("find_in_folders", &find_in_folders);
    module.def("require_source", &require_source);
    module.def("translated_sources", &translated_sources);
    module.def("function_call_program", on_text(&function_call_program));
    module.def("function_use_program", [](std::string_view function, bool declare, bool call) {
        return function_use_program(function, {declare, call});
    });
    module.def("write_probe",
               [](const std::string& file, const Text<>& body, const Text<Strings>& headers) {
                   os::write_file(file, program_with_headers(body.value, headers.value));
               });
}

/// `sysconfig` is the module distutils.sysconfig, whose variables scripts may have replaced.
toolchain::PythonLayout python_layout(py::handle sysconfig) {
    toolchain::PythonLayout layout;
    read_field(sysconfig, "PREFIX", layout.prefix);
    read_field(sysconfig, "EXEC_PREFIX", layout.exec_prefix);
    read_field(sysconfig, "BASE_PREFIX", layout.base_prefix);
    read_field(sysconfig, "BASE_EXEC_PREFIX", layout.base_exec_prefix);
    read_field(sysconfig, "build_flags", layout.abi_flags);
    read_field(sysconfig, "_build_tree", layout.build_tree);
    read_field(py::module_::import("sys"), "platlibdir", layout.platlibdir);
    layout.version = sysconfig.attr("get_python_version")().cast<std::string>();
    py::object by_name = make_namespace();
    by_name.attr("get") = sysconfig.attr("get_config_var");
    layout.config = as_variables(by_name);
    return layout;
}

toolchain::Platform platform_choice(bool specific) {
    return specific ? toolchain::Platform::specific : toolchain::Platform::any;
}

py::dict setup_module_keywords(const std::string& file, const toolchain::SetupModule& described) {
    for (const std::string& word : described.not_understood) {
        log::warning(text::printable(file) + ": ignoring " + text::quoted(word));
    }
    py::list macros;
    for (const toolchain::Macro& macro : described.define_macros) {
        macros.append(py::make_tuple(macro.name, macro.value));
    }
    py::dict keywords("name"_a = described.name, "sources"_a = py::list(),
                      "define_macros"_a = macros);
    keywords.attr("update")(described.lists);
    return keywords;
}

void bind_python_configuration(py::module_& module) {
    using namespace toolchain;
    module.def("is_python_build_tree", &is_python_build_tree);
    module.def("python_include_dir",
               [](py::handle sysconfig, bool specific, const OptionalText& prefix) {
                   return python_layout(sysconfig).include_dir(platform_choice(specific), prefix);
               });
    module.def("python_library_dir", [](py::handle sysconfig, bool specific, bool standard,
                                        const OptionalText& prefix) {
        return python_layout(sysconfig).library_dir(
            platform_choice(specific), standard ? Library::standard : Library::site, prefix);
    });
    module.def("extension_search_dirs", [](py::handle sysconfig) {
        const PythonLayout layout = python_layout(sysconfig);
        // No module of a release links to libpython, and its neighbours would hide the toolchain's.
        const bool is_release = driver::watches_all_compiles(current_attempt());
        return std::pair(layout.extension_include_dirs(),
                         is_release ? Strings() : layout.extension_library_dirs());
    });
    module.def("makefile_variables", [](const Strings& lines, const py::object& environment) {
        py::dict variables;
        for (const auto& [name, value] : makefile_variables(lines, as_variables(environment))) {
            const auto number = text::to_integer(value);
            variables[py::cast(name)] = number ? py::cast(*number) : py::cast(value);
        }
        return variables;
    });
    module.def("expand_make_references", [](std::string_view line, const py::object& variables) {
        return expand_make_references(line, as_variables(variables));
    });
    module.def("setup_file_modules", [](const std::string& file, const Strings& lines,
                                        const py::object& environment) {
        py::list modules;
        for (const SetupModule& described : setup_file_modules(lines, as_variables(environment))) {
            modules.append(setup_module_keywords(file, described));
        }
        return modules;
    });
}

}  // namespace

PYEXT_BINDINGS(toolchain, module) {
    bind_command_lines(module);
    bind_toolchain_files(module);
    bind_python_configuration(module);
}

}  // namespace pyext::python
