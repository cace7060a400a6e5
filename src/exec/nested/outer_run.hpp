#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::exec {

/// What one process has to say about a package, for the account that ends `pyext run`.
struct AccountEntry {
    enum class Outcome : std::uint8_t { noted, left_alone, inspected, built, failed };

    std::string folder{};
    std::string package{};  ///< Its name and version, as far as they are known.
    Outcome outcome = Outcome::inspected;
    double seconds = 0;
    std::uint64_t translated = 0;
    std::uint64_t compiled = 0;
    std::uint64_t reused = 0;
    Strings notes{};
};

/// Stops at the first damaged one.
[[nodiscard]] std::vector<AccountEntry> decode_account(std::string_view bytes);

/// A `pyext run`, as the builds below it see it.
struct OuterRun {
    static constexpr const char* variable = "PYEXT_RUN_FOLDER";
    static constexpr const char* account_name = "account";

    std::string folder{};
    os::Environment settings{};
    unsigned slots = 0;  ///< Shared by all its builds; 0 if there are none to share.

    [[nodiscard]] static std::optional<OuterRun> find(const os::Environment& environment);
    void publish() const;

    [[nodiscard]] std::string slots_file() const { return folder + "/slots"; }
    void add_to_account(const AccountEntry& entry) const;
    [[nodiscard]] std::vector<AccountEntry> account() const;
};

}  // namespace pyext::exec
