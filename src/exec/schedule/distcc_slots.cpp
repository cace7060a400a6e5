#include "exec/schedule/distcc_slots.hpp"

#include "exec/command/child.hpp"
#include "os/error.hpp"
#include "toolchain/flag_table.hpp"

namespace pyext::exec {

std::optional<unsigned> distcc_slots(const Context& context) try {
    for (const Strings& words : {context.options.launcher, text::split(context.variable("CC")),
                                 text::split(context.variable("CXX"))}) {
        if (!words.empty() &&
            toolchain::program_role(words.front()) == toolchain::ProgramRole::remote_launcher) {
            Cancel cancel;
            const ProcessResult ended =
                run_child({{words.front(), "-j"}, context.directory, context.environment},
                          Streams::captured, cancel);
            const auto count = text::to_integer(text::strip(ended.output)).value_or(0);
            return count >= 1 ? std::optional(static_cast<unsigned>(count)) : std::nullopt;
        }
    }
    return std::nullopt;
} catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) {
        throw;
    }
    return std::nullopt;  // The first compile says that it cannot be run.
}

}  // namespace pyext::exec
