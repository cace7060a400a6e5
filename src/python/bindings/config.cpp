#include "project/config/config_files.hpp"
#include "project/config/repairs.hpp"
#include "project/pyproject/pyproject.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "project/setup_cfg/setup_cfg.hpp"
#include "python/bindings/config_conversions.hpp"

namespace pyext::python {
namespace {

using project::CfgOption;
using project::ConfigContext;
using project::ConfigValue;

/// Runs `read` in the folder `root`, adds the files that it named to the set `referenced`, and
/// shows its warnings.
template <typename Read>
auto in_context(const std::string& root, py::handle referenced, Read read) {
    ConfigContext context{.root = root};
    auto result = read(context);
    if (!referenced.is_none()) {
        referenced.attr("update")(from_text(context.referenced_files));
    }
    for (const project::Notice& notice : context.notices) {
        const bool is_deprecation = notice.kind == project::Notice::Kind::deprecation;
        const py::object category =
            py::module_::import("setuptools.warnings")
                .attr(is_deprecation ? "SetuptoolsDeprecationWarning" : "SetuptoolsWarning");
        py::object place = py::none();
        if (!notice.file.empty()) {
            place = py::make_tuple(notice.file, notice.line);
        }
        category.attr("_show")(make_text(notice.text), place);
    }
    return result;
}

template <typename Read>
auto with_warnings(Read read) {
    return in_context(".", py::none(), read);
}

const char* step_name(project::CfgDirective step) {
    switch (step) {
        case project::CfgDirective::none:
            break;
        case project::CfgDirective::read_version:
            return "read_version";
        case project::CfgDirective::find_packages:
            return "find_packages";
        case project::CfgDirective::find_namespace_packages:
            return "find_namespace_packages";
        case project::CfgDirective::load_commands:
            return "load_commands";
        case project::CfgDirective::make_specifier_set:
            return "make_specifier_set";
    }
    return "";
}

py::tuple cfg_option(const std::string& file, const Text<>& section, const Text<>& key,
                     const Text<>& value, const std::string& root, py::handle referenced) {
    const auto converted = in_context(root, referenced, [&](ConfigContext& context) {
        return project::convert_cfg_option({file, section.value, key.value, value.value}, context);
    });
    return py::make_tuple(from_config(converted.value), step_name(converted.step));
}

py::object cfg_section(const Text<>& section, const py::dict& stored, const std::string& root,
                       py::handle referenced) {
    std::vector<CfgOption> options;
    for (const auto& [key, entry] : stored) {
        const auto [file, value] = entry.cast<std::pair<std::string, Text<>>>();
        options.push_back({file, section.value, text_of(key), value.value});
    }
    return from_config(in_context(root, referenced, [&](ConfigContext& context) {
        return project::convert_cfg_section(section.value, options, context);
    }));
}

ConfigValue read_toml(const std::string& file) {
    return project::parse_toml(project::read_utf8_text(file), file);
}

py::object read_pyproject(const std::string& file, bool validate) {
    const ConfigValue document = read_toml(file);
    if (!project::configures_setuptools(document)) {
        return py::dict();
    }
    return with_warnings([&](ConfigContext& context) {
        if (validate) {
            project::validate_pyproject(document, file, context);
        }
        return from_config(document);
    });
}

py::tuple dynamic_fields(py::handle table, py::handle directives, const std::string& root,
                         py::handle referenced) {
    const auto fields = in_context(root, referenced, [&](ConfigContext& context) {
        return project::read_dynamic_fields(to_config(table), to_config(directives), context);
    });
    return py::make_tuple(from_config(fields.values), make_text(fields.version_attribute),
                          fields.left_to_script);
}

py::object project_attributes(py::handle table, const Strings& set_elsewhere,
                              const std::string& root, py::handle referenced) {
    return from_config(in_context(root, referenced, [&](ConfigContext& context) {
        return project::project_attributes(to_config(table), set_elsewhere, context);
    }));
}

/// Binds one of the functions in project/config/repairs.hpp.
template <typename Result, typename Written>
void bind_repair(py::module_& module, const char* name,
                 Result (*accept)(std::string_view, Written, ConfigContext&)) {
    module.def(
        name,
        [accept](const Text<>& setting, const TextArgument<Written>& written, bool warn) {
            const auto read = [&](ConfigContext& context) {
                return accept(setting.value, written.value, context);
            };
            ConfigContext unheard;
            return from_text(warn ? with_warnings(read) : read(unheard));
        },
        "setting"_a, "written"_a, "warn"_a = true);
}

}  // namespace

PYEXT_BINDINGS(config, module) {
    module.def("cfg_attribute", on_text(&project::cfg_attribute));
    module.def("cfg_option", &cfg_option);
    module.def("cfg_section", &cfg_section);
    module.def("modern_cfg_key", on_text(&project::modern_cfg_key));
    module.def("check_cfg_section_names", [](const Text<Strings>& sections) {
        with_warnings([&](ConfigContext& context) {
            for (const std::string& section : sections.value) {
                project::check_cfg_section_name(section, context);
            }
            return true;
        });
    });

    module.def("read_toml", [](const std::string& file) { return from_config(read_toml(file)); });
    module.def("read_pyproject", &read_pyproject);
    module.def("validate_pyproject", [](py::handle document, const std::string& file) {
        ConfigContext unheard;
        project::validate_pyproject(to_config(document), file, unheard);
    });
    module.def("dynamic_fields", &dynamic_fields);
    module.def("project_attributes", &project_attributes);
    module.def("entry_point_groups", [](const Text<>& source, std::string_view file) {
        return from_config(project::read_entry_point_groups(source.value, file));
    });

    module.def("read_files", [](const Text<Strings>& files, const std::string& root) {
        return in_context(root, py::none(), [&](ConfigContext& context) {
            return make_text(
                project::read_referenced_files(files.value, context, project::SizeLimit::prose));
        });
    });
    module.def("expand_data_patterns", [](const Text<Strings>& patterns, const std::string& root) {
        return from_text(project::expand_data_patterns(patterns.value, root));
    });
    module.def("find_license_files", [](const Text<std::optional<Strings>>& patterns) {
        return with_warnings([&](ConfigContext& context) {
            return from_text(project::find_license_files(patterns.value, context));
        });
    });

    bind_repair(module, "accept_version", &project::accept_version);
    bind_repair(module, "accept_specifiers", &project::accept_specifiers);
    bind_repair(module, "accept_requirements", &project::accept_requirements);
}

}  // namespace pyext::python
