#include "os/names.hpp"
#include "project/config/config_search.hpp"
#include "project/files/discovery.hpp"
#include "project/files/file_selection.hpp"
#include "project/files/manifest_files.hpp"
#include "python/binding.hpp"

namespace pyext::python {
namespace {

project::EggInfoPaths egg_info_paths(bool ignored) {
    return ignored ? project::EggInfoPaths::drop : project::EggInfoPaths::keep;
}

/// The interpreter's own tables, so that both tools compose alike.
std::string compose_in_python(const std::string& name) {
    return os::text_as_sought_name(
        text_of(py::module_::import("unicodedata").attr("normalize")("NFC", name)));
}

/// Reads a `FileList` of either package.
project::SelectionOptions selection_options(py::handle list) {
    bool globs = false;
    bool ignores_egg_info = false;
    read_field(list, "_adds_by_globbing", globs);
    read_field(list, "ignore_egg_info_dir", ignores_egg_info);
    project::SelectionOptions options{.dialect = globs ? project::ManifestDialect::setuptools
                                                       : project::ManifestDialect::distutils,
                                      .compose = compose_in_python,
                                      .egg_info = egg_info_paths(ignores_egg_info)};
    read_field(list, "allfiles", options.all_files);
    return options;
}

project::ManifestRule make_rule(const std::string& action, const Text<>& pattern,
                                const Text<>& folder) {
    return {project::find_rule_action(action), pattern.value, folder.value};
}

void bind_rules(py::module_& module) {
    module.def("parse_line", [](const Text<>& line) {
        std::vector<std::tuple<std::string, std::string, std::string>> rows;
        for (const project::ManifestRule& rule : project::parse_manifest_line(line.value)) {
            rows.emplace_back(rule.action.name, rule.pattern, rule.folder);
        }
        return from_text(rows);
    });
    module.def("no_effect_message",
               [](const std::string& action, const Text<>& pattern, const Text<>& folder) {
                   return make_text(make_rule(action, pattern, folder).no_effect_message());
               });
    module.def("find", [](py::handle list, const std::string& action, const Text<>& pattern,
                          const Text<>& folder) {
        return project::find_by_rule(make_rule(action, pattern, folder), selection_options(list));
    });
    module.def("remove", [](py::handle list, Strings files, const std::string& action,
                            const Text<>& pattern, const Text<>& folder) {
        return project::select_files(std::move(files), {make_rule(action, pattern, folder)},
                                     selection_options(list))
            .files;
    });
    module.def("apply_template", [](py::handle list, Strings files, const std::string& file,
                                    const std::optional<Strings>& pruned_folders) {
        project::SelectionOptions options = selection_options(list);
        if (pruned_folders) {
            options.pruning.emplace(*pruned_folders);
        }
        return project::apply_manifest_template(std::move(files), file, options);
    });
    module.def("matching", [](Strings files, const Text<>& pattern, bool anchored,
                              const Text<std::optional<std::string>>& folder) {
        return project::filter_by_pattern(std::move(files), pattern.value, anchored, folder.value,
                                          {.compose = compose_in_python});
    });
    module.def("prune", [](Strings files, const Strings& top_folders) {
        const project::StandardPruning pruning(top_folders);
        std::erase_if(files, [&](const std::string& file) { return pruning.drops(file); });
        return files;
    });
}

void bind_discovery(py::module_& module) {
    module.def("name_matches", [](const Text<>& name, const Text<Strings>& patterns) {
        return project::NameFilter(sought_names(patterns))
            .matches(os::text_as_sought_name(name.value));
    });
    module.def("find_packages", [](const std::string& where, const Text<Strings>& exclude,
                                   const Text<Strings>& include, const py::object& is_package) {
        return project::find_packages(where, project::NameFilter(sought_names(exclude)),
                                      project::NameFilter(sought_names(include)),
                                      [&](const std::string& folder, const std::string& name) {
                                          return bool(py::bool_(is_package(folder, name)));
                                      });
    });
    module.def("find_modules", [](const std::string& where, const Text<Strings>& exclude,
                                  const Text<Strings>& include) {
        return project::find_modules(where, project::NameFilter(sought_names(exclude)),
                                     project::NameFilter(sought_names(include)));
    });
    module.def("reserved_package_patterns", &project::reserved_package_patterns);
    module.def("reserved_module_patterns", &project::reserved_module_patterns);
    module.def("outermost_packages", on_text(&project::outermost_packages));
    module.def("without_stub_packages", on_text(&project::without_stub_packages));
    module.def("common_parent_package", &project::common_parent_package);
    module.def("package_folder", on_text(&project::package_folder));
}

}  // namespace

PYEXT_BINDINGS(file_lists, module) {
    bind_rules(module);
    bind_discovery(module);
    module.def("listable", [](const Text<Strings>& paths, bool ignores_egg_info) {
        return project::listable_paths(sought_names(paths), egg_info_paths(ignores_egg_info));
    });
    module.def("manifest_pattern_matches", [](const Text<>& pattern, const Text<>& path) {
        return project::Wildcard(os::text_as_sought_name(pattern.value),
                                 project::Wildcard::Syntax::manifest)
            .matches(os::text_as_sought_name(path.value));
    });
    module.attr("generated_line") = project::generated_manifest_line;
    module.def("is_hand_written", &project::is_hand_written_manifest);
    module.def("exists_as_spelled", &project::exists_as_spelled);
    module.def("sort", on_text(&project::sort_file_list));
    module.def("read",
               [](const std::string& file) { return from_text(project::read_file_list(file)); });
    module.def("publish_derived", [](const std::string& file, const Text<>& list) {
        project::publish_derived_list(file, list.value);
    });
    module.def("explain_absence", &project::explain_absence);
    module.def("mark_as_derived", &project::mark_as_derived);
    module.def("is_marked_as_derived", &project::is_marked_as_derived);
}

}  // namespace pyext::python
