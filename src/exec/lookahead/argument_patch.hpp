#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

namespace pyext::exec {

/// How a script changed one predicted command, in a form that carries over to others: words added,
/// removed or replaced, each placed by its neighbours. The default one changes nothing.
class ArgumentPatch {
public:
    ArgumentPatch() = default;
    /// `name` is that of the module being built. Where an added flag holds it, other modules get
    /// their own.
    ArgumentPatch(const Strings& predicted, const Strings& real, std::string_view name);

    /// What does not fit `predicted`, or is in it already, is left out.
    [[nodiscard]] Strings apply(const Strings& predicted, std::string_view name) const;

    bool operator==(const ArgumentPatch&) const = default;

private:
    struct Change {
        std::string before{};  ///< Empty at the start.
        std::string after{};   ///< Empty at the end.
        Strings removed{};
        Strings added{};

        bool operator==(const Change&) const = default;
    };

    static void apply(const Change& change, const Strings& added, Strings& words);

    std::vector<Change> changes_;
};

/// Decides, for one kind of command, which patch to believe.
class PatchChooser {
public:
    [[nodiscard]] const ArgumentPatch& patch() const { return believed_; }
    /// Every command has needed a patch of its own, so guessing only wastes work.
    [[nodiscard]] bool is_hopeless() const { return surprises_ >= most_surprises; }

    /// A real command was just as predicted.
    void confirm();
    /// One was not. True if the predictions must change. A single exception does not overturn a
    /// patch that has proved right.
    bool learn(ArgumentPatch seen);

private:
    static constexpr std::size_t most_surprises = 6;
    static constexpr std::size_t proof = 2;

    ArgumentPatch believed_;
    ArgumentPatch last_seen_;
    std::size_t confirmations_ = 0;
    std::size_t surprises_ = 0;
};

}  // namespace pyext::exec
