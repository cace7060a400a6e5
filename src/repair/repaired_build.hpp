#pragma once

#include <memory>
#include <optional>

#include "repair/attempt.hpp"
#include "repair/memory.hpp"
#include "settings/settings.hpp"

namespace pyext::repair {

inline constexpr int most_attempts = 12;

/// What is to follow an attempt.
struct Verdict {
    std::optional<std::string> retry{};  ///< The state of the next attempt.
    Strings requirements{};              ///< To be installed first, by whoever can.
    Strings notes{};                     ///< To be said now.
    Strings closing{};                   ///< To be the last lines of a failure.
    std::vector<Applied> offered{};      ///< What would help, if repairs were on.
    Strings dead_end{};                  ///< `closing`, if that is why nothing helps.
};

/// Decides when the build of one project starts again, and with which repairs.
class Build {
public:
    struct Surroundings {
        std::string project;
        std::string python_abi;
        int python = 0;
        Strings import_path;
        os::Environment variables;
        bool is_isolated = false;  ///< The environment has only what was asked for.
    };

    /// For an sdist, packed or not, or when the settings ask for it.
    [[nodiscard]] static bool is_allowed(const settings::Settings& settings,
                                         const std::string& project,
                                         const os::Environment& variables);

    /// Goes on from the `retry` of an earlier verdict, or else with what is remembered.
    Build(const settings::Settings& settings, Surroundings surroundings, std::string_view retry);

    [[nodiscard]] Attempt& attempt() { return *attempt_; }
    /// The lines for the repairs that have not been announced yet.
    [[nodiscard]] Strings take_announcements();
    /// Requirements that were installed only in case a repair needs them. The script must not see
    /// them before then.
    [[nodiscard]] const Strings& hidden() const { return hidden_; }

    /// With `--repair`: whether a module that the build has gone on without could be mended.
    [[nodiscard]] bool wants_retry_for_module();
    [[nodiscard]] Verdict conclude(bool has_failed);
    /// A front end is about to install these. With `are_needed`, the build fails without them.
    void foresee(const Strings& requirements, bool are_needed);

private:
    [[nodiscard]] Verdict after_success();
    [[nodiscard]] Verdict go_on_with(std::vector<Applied> repairs);

    Surroundings surroundings_;
    bool is_allowed_;
    bool is_forced_;
    std::optional<Memory> memory_;
    std::unique_ptr<Attempt> attempt_;
    Strings hidden_;
    Strings announced_;
};

}  // namespace pyext::repair
