#include "exec/driver/split_plan.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "toolchain/partitions.hpp"

namespace pyext::exec {
namespace {

std::string whole_path(const ParsedCommand& command, const std::string& file) {
    return path::normalize(command.context().resolve(file));
}

bool is_plain_gcc(const ParsedCommand& command) {
    return command.compiler == toolchain::ProgramKind::gcc && !command.refusal &&
           !command.has_own_cache && !command.is_remote &&
           (command.opening.empty() || command.replaces_opening());
}

}  // namespace

void SplitPlan::plan(const std::vector<Action>& actions) {
    if (actions.size() < 2 || !actions.front().context->options.fast) {
        return;
    }
    const ParsedCommand last(actions.back());
    // Another driver, or a linker without GCC's plug-in, would not know what to do with the object.
    const bool is_sole = actions.size() == 2 && last.is_link() && !last.refusal &&
                         toolchain::can_link_partitions(last.argv, actions.front().argv);
    const std::scoped_lock lock(lock_);
    for (const Action& action : actions) {
        const ParsedCommand command(action);
        if (!command.is_compile()) {
            continue;
        }
        const std::string object = whole_path(command, command.output());
        if (is_sole && toolchain::is_cxx_source(command.source())) {
            sole_compiles_.try_emplace(object, command.argv);
        } else {
            sole_compiles_.erase(object);
        }
    }
}

void SplitPlan::forget() {
    const std::scoped_lock lock(lock_);
    sole_compiles_.clear();
}

/// The marks do nothing to a plain command. They keep its cached results apart.
void SplitPlan::apply(ParsedCommand& command) const {
    if (!command.context().options.fast || !is_plain_gcc(command)) {
        return;
    }
    const std::scoped_lock lock(lock_);
    if (command.is_link()) {
        for (const std::size_t word : command.invocation.inputs) {
            if (const auto sole = sole_compiles_.find(whole_path(command, command.argv[word]));
                sole != sole_compiles_.end()) {
                command.split = Split::at_link;
                command.split_compile = sole->second;
            }
        }
    } else if (toolchain::can_split(command.argv, command.invocation)) {
        const auto sole = sole_compiles_.find(whole_path(command, command.output()));
        if (sole != sole_compiles_.end()) {
            sole->second = command.argv;
            command.split = Split::at_link;
        } else if (toolchain::compiles_as_c(command.argv, command.invocation)) {
            command.split = Split::into_object;
        }
    }
    if (command.split != Split::none) {
        extend(command.argv, toolchain::partition_flags());
    }
    if (command.split == Split::at_link) {
        command.argv.emplace_back("-flto-partition=balanced");
    }
}

}  // namespace pyext::exec
