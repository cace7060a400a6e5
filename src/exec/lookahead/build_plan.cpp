#include "exec/lookahead/build_plan.hpp"

#include <algorithm>
#include <utility>

#include "exec/lookahead/prediction.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::exec {

BuildPlan::BuildPlan(std::size_t target_count, Script script)
    : script_(std::move(script)), targets_(target_count) {
    if (const auto compiler = target_count == 0 ? std::nullopt : script_.compiler()) {
        std::vector<toolchain::Target> described;
        described.reserve(target_count);
        for (std::size_t index = 0; index < target_count; ++index) {
            described.push_back(script_.target(index).value_or(toolchain::Target{}));
        }
        auto moved = or_no_guess([&] { return private_objects(*compiler, described); });
        for (std::size_t index = 0; index < moved.size(); ++index) {
            targets_[index].moved_objects = std::move(moved[index]);
        }
    }
}

std::vector<Strings> BuildPlan::commands_of(std::size_t index) const {
    const auto compiler = script_.compiler();
    auto target = script_.target(index);
    if (!compiler || !target) {
        return {};
    }
    target->moved_objects = targets_[index].moved_objects;
    return or_no_guess([&] { return predict_commands(*compiler, *target); });
}

BuildPlan::Groups BuildPlan::predicted_after(std::vector<Strings> first) const {
    Groups groups = {std::move(first)};
    for (const Entry& target : targets_) {
        groups.push_back(target.predicted);
    }
    std::erase(groups, std::vector<Strings>());
    return groups;
}

BuildPlan::Groups BuildPlan::predict(std::vector<Strings> first) {
    for (std::size_t index = 0; index < targets_.size(); ++index) {
        targets_[index].predicted =
            targets_[index].is_pending ? commands_of(index) : std::vector<Strings>();
    }
    return predicted_after(std::move(first));
}

BuildPlan::Groups BuildPlan::predict_ninja(std::vector<Strings> commands,
                                           std::optional<std::size_t> current) const {
    Strings model;
    Strings device_model;
    for (const Strings& command : commands) {
        (toolchain::analyse(command).is_nvcc ? device_model : model) = command;
    }
    const auto modelled = current ? script_.target(*current) : std::nullopt;
    const auto compiler = script_.compiler();
    Groups groups = {std::move(commands)};
    for (std::size_t index = 0; compiler && index < targets_.size(); ++index) {
        const bool is_to_come = targets_[index].is_pending && index != current;
        if (const auto target = is_to_come ? script_.target(index) : std::nullopt) {
            std::vector<Strings>& group = groups.emplace_back(
                or_no_guess([&] { return predict_ninja_compiles(*compiler, *target, model); }));
            const auto predict_device_compiles = [&] {
                return predict_ninja_device_compiles(*compiler, *target, *modelled, device_model);
            };
            if (modelled) {
                std::ranges::move(or_no_guess(predict_device_compiles), std::back_inserter(group));
            }
        }
    }
    return groups;
}

std::optional<std::size_t> BuildPlan::target_with(const Strings& sources) const {
    for (std::size_t index = 0; !sources.empty() && index < targets_.size(); ++index) {
        const auto target = targets_[index].is_pending ? script_.target(index) : std::nullopt;
        if (target && text::is_among(sources.front(), target->sources)) {
            return index;
        }
    }
    return std::nullopt;
}

/// Flags that a script adds to each target as it gets there are not a reason: the guess queue
/// learns those from the real commands, and a new prediction would make it forget them.
bool BuildPlan::is_outdated(std::size_t index, const Strings& sources) {
    if (std::exchange(targets_[index].predicted, {}).size() < sources.size()) {
        return true;
    }
    const auto next = static_cast<std::size_t>(std::ranges::find_if(targets_, &Entry::is_pending) -
                                               targets_.begin());
    return next < targets_.size() && commands_of(next) != targets_[next].predicted;
}

std::optional<BuildPlan::Groups> BuildPlan::reach(const Strings& sources,
                                                  std::vector<Strings> commands,
                                                  std::optional<std::size_t> current) {
    current = current ? current : target_with(sources);
    if (!current) {
        // Most likely a probe, after which the script may change every flag.
        return commands.size() > 1 ? std::optional(predicted_after(std::move(commands)))
                                   : std::nullopt;
    }
    targets_.at(*current).is_pending = false;
    if (!is_outdated(*current, sources)) {
        return std::nullopt;
    }
    for (Strings& command : commands_of(*current)) {
        if (!text::is_among("-c", command)) {
            commands.push_back(std::move(command));
        }
    }
    return predict(std::move(commands));
}

bool BuildPlan::finish(std::size_t index) {
    targets_.at(index).is_pending = false;
    targets_[index].predicted.clear();
    return std::ranges::any_of(targets_, &Entry::is_pending);
}

void BuildPlan::forget_prediction() {
    for (Entry& target : targets_) {
        target.predicted.clear();
    }
}

}  // namespace pyext::exec
