#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/build_target.hpp"

namespace pyext::exec {

/// The targets that a running build_ext or build_clib has yet to build, and when to predict their
/// commands anew. It decides what runs in idle slots, and never what a script sees.
///
/// Not thread-safe, but any member may be called while another waits for its `Script`.
class BuildPlan {
public:
    /// A group is one target's compiles and its link.
    using Groups = std::vector<std::vector<Strings>>;

    /// The script's objects as they are now. Nothing where they cannot be understood.
    struct Script {
        std::function<std::optional<toolchain::CompilerState>()> compiler;
        std::function<std::optional<toolchain::Target>(std::size_t index)> target;
    };

    BuildPlan(std::size_t target_count, Script script);

    /// See `toolchain::private_objects`.
    [[nodiscard]] const std::map<std::string, std::string>& moved_objects(std::size_t index) const {
        return targets_.at(index).moved_objects;
    }

    /// The commands of every target to come, after `first`.
    [[nodiscard]] Groups predict(std::vector<Strings> first = {});
    /// The same for a build through ninja, whose file for the target `current` has `commands`.
    [[nodiscard]] Groups predict_ninja(std::vector<Strings> commands,
                                       std::optional<std::size_t> current) const;
    /// A compile of `sources` is starting, by what will probably be `commands`, for the target
    /// `current` if that is known. Gives a new prediction if the last one no longer serves.
    [[nodiscard]] std::optional<Groups> reach(const Strings& sources, std::vector<Strings> commands,
                                              std::optional<std::size_t> current);
    /// Returns whether any target is left.
    bool finish(std::size_t index);
    /// Another plan's prediction has replaced this one's.
    void forget_prediction();

private:
    struct Entry {
        bool is_pending = true;
        std::map<std::string, std::string> moved_objects{};
        std::vector<Strings> predicted{};
    };

    [[nodiscard]] std::vector<Strings> commands_of(std::size_t index) const;
    [[nodiscard]] std::optional<std::size_t> target_with(const Strings& sources) const;
    [[nodiscard]] bool is_outdated(std::size_t index, const Strings& sources);
    [[nodiscard]] Groups predicted_after(std::vector<Strings> first) const;

    Script script_;
    std::vector<Entry> targets_;
};

}  // namespace pyext::exec
