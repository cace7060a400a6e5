#include "project/options/command_line.hpp"

#include "os/log.hpp"
#include "project/options/option_help.hpp"
#include "project/setup_cfg/aliases.hpp"
#include "python/binding.hpp"
#include "python/bindings/option_row_caster.hpp"

namespace pyext::python {
namespace {

py::tuple parse_command_options(project::OptionRows rows, project::OptionAliases aliases,
                                project::OptionAliases opposites, const Text<Strings>& arguments) {
    const auto parsed = project::parse_options(
        {std::move(rows), std::move(aliases), std::move(opposites)}, arguments.value);
    py::list settings;
    for (const project::OptionSetting& setting : parsed.settings) {
        settings.append(text_tuple(setting.name, setting.value, setting.is_counted));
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
    module.def("suggestion", on_text(+[](const std::string& word, const Strings& candidates) {
                   return project::suggestion(word, candidates);
               }));
    module.def("wrap_text", on_text(&project::wrap_text));
    module.def("describe_options", [](const project::OptionRows& rows) {
        return from_text(project::describe_options(rows));
    });
    module.def("global_options", &project::global_options);
    module.def("leading_options", &project::leading_options);
    module.def("display_options", &project::display_options);
    module.def("distutils_commands", &project::distutils_commands);
    module.def("setuptools_commands", &project::setuptools_commands);
    module.def("check_command_name", on_text(&project::check_command_name));
    module.def("wants_user_config", on_text(&project::wants_user_config));
    module.def("split_list", on_text(&project::split_list));
    module.def("split_items", on_text(&project::split_items));
    module.def("split_alias", on_text(&project::split_alias));
    module.def("quote_word", on_text(&project::quote_word));
    module.def("set_log_level", &set_logging_level);
}

}  // namespace pyext::python
