#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "os/environment.hpp"
#include "repair/clue.hpp"

namespace pyext::repair {

/// One run of a build with a set of repairs. The process that has begun it gathers clues, and its
/// children join it through a variable. Thread-safe.
class Attempt {
public:
    static constexpr const char* variable = "PYEXT_ATTEMPT";

    struct State {
        int python = 0;  ///< Its minor version.
        int number = 0;  ///< Of the attempts before it.
        std::int64_t start_ns = 0;
        std::int64_t first_start_ns = 0;  ///< Of the build's first attempt.
        std::string journal{};  ///< A file, made only when needed, for the clues of its children.
        std::vector<Applied> applied{};

        [[nodiscard]] bool has(std::string_view repair) const;
        [[nodiscard]] std::string encode() const;
        [[nodiscard]] static std::optional<State> decode(std::string_view value);
    };

    enum class Role : bool { child, owner };
    Attempt(State state, Role role);

    /// That of the build above this process; null if there is none.
    [[nodiscard]] static std::unique_ptr<Attempt> join(const os::Environment& variables);

    [[nodiscard]] State state() const;
    void note(Clue clue);
    /// For the owner: its own and its children's. Repairs that those have used join the state.
    [[nodiscard]] std::vector<Clue> gather();

    /// `argv` as it is to run.
    [[nodiscard]] Strings prepare(const Strings& argv) const;
    /// The prepared `argv` has failed. True if it is to be prepared and run again. `is_for_module`
    /// says that it is part of an extension or a library, and so no probe that is meant to fail.
    [[nodiscard]] bool mend(const Strings& argv, std::string_view errors, bool is_for_module);

private:
    void note_locked(Clue clue);
    [[nodiscard]] bool may_mend_at_once(const std::string& source, bool is_for_module) const;

    mutable std::mutex lock_;
    State state_;
    /// A fork of the owner is a child.
    int owner_;
    std::vector<Clue> clues_;
};

/// The lines that announce `repairs`: one for each, but only one for the same on many sources.
[[nodiscard]] Strings announcements(const std::vector<Applied>& repairs);

}  // namespace pyext::repair
