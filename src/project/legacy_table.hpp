#pragma once

#include <string>
#include <string_view>

namespace pyext::project {

/// Something that setuptools has dropped or now rejects, and that pyext still accepts.
struct LegacyApi {
    std::string_view name;       ///< As scripts spell it: a module, attribute, keyword or command.
    std::string_view broken_in;  ///< The release of setuptools that stopped supporting it.
    std::string_view replacement;  ///< What to do now, as an imperative clause.
};

/// The row for `name` or for the module that it lies in; null if there is none.
[[nodiscard]] const LegacyApi* find_legacy_api(std::string_view name);

/// The warning for one use of a row. `detail` names the particular key, value or function.
[[nodiscard]] std::string legacy_message(const LegacyApi& api, std::string_view detail = {});
[[nodiscard]] bool is_legacy_message(std::string_view warning);

}  // namespace pyext::project
