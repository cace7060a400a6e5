#include "commands/build_layout.hpp"
#include "os/log.hpp"
#include "os/remedies.hpp"
#include "project/aliases.hpp"
#include "project/command_line.hpp"
#include "project/config_edit.hpp"
#include "project/config_search.hpp"
#include "project/installed.hpp"
#include "project/legacy_table.hpp"
#include "project/option_help.hpp"
#include "project/plugins.hpp"
#include "project/python2.hpp"
#include "python/binding.hpp"
#include "python/option_row_caster.hpp"

PYEXT_RECORD(pyext::project::ConfigFolders, distutils, home);
PYEXT_RECORD(pyext::project::ConfigEdit, section, key, value);
PYEXT_RECORD(pyext::project::Plugin, name, module, attribute);
PYEXT_RECORD(pyext::commands::BuildTarget, platform, cache_tag, major, minor, abi_flags);

namespace pyext::python {
namespace {

py::tuple parse_command_options(project::OptionRows rows, project::OptionAliases aliases,
                                project::OptionAliases opposites, const Strings& arguments) {
    const auto parsed = project::parse_options(
        {std::move(rows), std::move(aliases), std::move(opposites)}, arguments);
    py::list settings;
    for (const project::OptionSetting& setting : parsed.settings) {
        settings.append(py::make_tuple(setting.name, setting.value, setting.is_counted));
    }
    return py::make_tuple(settings, parsed.used);
}

/// `logging` numbers its levels 10, 20, 30 and 40.
void set_logging_level(int level) {
    log::set_threshold(level <= 10   ? log::Level::debug
                       : level <= 20 ? log::Level::info
                       : level <= 30 ? log::Level::warning
                                     : log::Level::error);
}

}  // namespace

PYEXT_BINDINGS(command_line, module) {
    module.def("parse", &parse_command_options);
    module.def("check_aliases", &project::check_aliases);
    module.def("suggestion", [](const std::string& word, const Strings& candidates) {
        return project::suggestion(word, candidates);
    });
    module.def("wrap_text", &project::wrap_text);
    module.def("describe_options", &project::describe_options);
    module.def("global_options", &project::global_options);
    module.def("leading_options", &project::leading_options);
    module.def("display_options", &project::display_options);
    module.def("distutils_commands", &project::distutils_commands);
    module.def("setuptools_commands", &project::setuptools_commands);
    module.def("check_command_name", &project::check_command_name);
    module.def("wants_user_config", &project::wants_user_config);
    module.def("split_list", &project::split_list);
    module.def("split_items", &project::split_items);
    module.def("split_alias", &project::split_alias);
    module.def("quote_word", &project::quote_word);
    module.def("set_log_level", &set_logging_level);
}

PYEXT_BINDINGS(config_files, module) {
    module.def("path", &project::config_file_path);
    module.def("find", &project::find_config_files);
    module.def("mention", &project::config_files_mention);
    module.def("edit", &project::edit_config_file);
    module.def("is_install_location", &project::is_install_location);
}

PYEXT_BINDINGS(installed, module) {
    module.def("plugins", &project::find_plugins);
    module.def("require", &project::require_installed);
    module.def("metadata_paths", [](const std::string& folder) {
        Strings paths;
        for (const auto& found : project::installed_distributions({folder})) {
            paths.push_back(found.metadata_path);
        }
        return paths;
    });
}

PYEXT_BINDINGS(build_layout, module) {
    module.def("folders", &commands::build_folders);
    module.def("remove_if_empty", &commands::remove_if_empty);
    module.def("remove_oldest", &commands::remove_oldest);
}

PYEXT_BINDINGS(remedies, module) {
    module.def("for_module", &os::remedy_for_module);
    module.def("for_keyword", &os::remedy_for_keyword);
    module.def("for_program", &os::remedy_for_program);
}

PYEXT_BINDINGS(legacy, module) {
    module.def("is_known",
               [](const std::string& name) { return project::find_legacy_api(name) != nullptr; });
    module.def("message", [](const std::string& name, const std::string& detail) {
        const project::LegacyApi* const api = project::find_legacy_api(name);
        return project::legacy_message(api != nullptr ? *api : throw py::key_error(name), detail);
    });
    module.def("python2_syntax", &project::python2_syntax);
    module.def("python2_name", &project::python2_name);
}

}  // namespace pyext::python
