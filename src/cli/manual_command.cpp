#include "cli/manual.hpp"
#include "repair/table.hpp"

namespace pyext::cli {
namespace {

const bool help_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "help",
            .operands = "[COMMAND]",
            .summary = "Show how to use pyext, or one of its commands",
            .run = [](const Arguments& arguments) {
                print(arguments.operands.empty() ? general_help()
                                                 : help_on(arguments.operands.front()));
                return 0;
            }};
});

const bool completion_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "completion",
            .operands = "bash|zsh|fish",
            .summary = "Print a tab-completion script for that shell",
            .run = [](const Arguments& arguments) {
                print(completion_script(text::join(arguments.operands, " ")));
                return 0;
            }};
});

// The build runs this one to make the installed page.
const bool man_page_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "man-page", .run = [](const Arguments& /*arguments*/) {
                print(man_page());
                return 0;
            }};
});

const bool repairs_table_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "repairs-table", .run = [](const Arguments& /*arguments*/) {
                print(repair::table_as_markdown());
                return 0;
            }};
});

const bool options_page_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "options-page", .run = [](const Arguments& /*arguments*/) {
                print(options_page());
                return 0;
            }};
});

}  // namespace
}  // namespace pyext::cli
