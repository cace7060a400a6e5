#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pyext::exec {

/// Why a command ran, why a guess was not adopted, or why a result was not kept. docs/cache.md
/// explains each.
enum class Reason : std::uint8_t {
    none,

    cached,
    first_build,
    command_changed,
    input_changed,
    input_appeared,
    input_removed,
    program_changed,
    variable_changed,
    folder_changed,
    not_in_cache,
    damaged_entry,
    forced,
    cache_off,

    adopted,
    not_predicted,
    not_started,
    different_command,
    outdated,
    guess_failed,

    not_a_compile,
    unsupported,
    launcher,
    untraced,
    clock,
    network,
    special_file,
    changed_while_running,
    extra_output,
    names_its_output,
    cache_unwritable,
    wrapper,
    up_to_date,

    python_changed,
    shared_hit,
    shared_mismatch,
    shared_unsigned,
    shared_damaged,
};

inline constexpr Reason last_reason = Reason::shared_damaged;

/// As `--explain` spells it, such as "input-changed".
[[nodiscard]] std::string_view name_of(Reason reason);

struct Why {
    Reason reason = Reason::none;
    std::string detail{};  ///< The file, flag or variable concerned.

    explicit operator bool() const { return reason != Reason::none; }
    /// Such as "input-changed (a.h)"; empty for no reason.
    [[nodiscard]] std::string describe() const;
    /// The reverse; no reason for a name that is not known.
    [[nodiscard]] static Why parse(std::string_view description);
};

}  // namespace pyext::exec
