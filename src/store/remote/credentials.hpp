#pragma once

#include <string>
#include <string_view>

#include "os/environment.hpp"
#include "settings/settings.hpp"

/// Keeps the shared cache's credentials from the scripts of packages.
namespace pyext::store {

/// Whether a variable has to do with the shared cache at `location`.
[[nodiscard]] bool is_credential(std::string_view name, std::string_view location);

/// Starts `executable` as the relay for the shared cache that `settings` name, unless they name a
/// relay. That lasts as long as this process. The result names the relay, and has no secret.
[[nodiscard]] settings::Settings with_relay(settings::Settings settings,
                                            const std::string& executable);

/// Wipes the credentials from this process's variables, and gives the names of those variables.
Strings drop_credentials(const settings::Settings& relayed);

}  // namespace pyext::store
