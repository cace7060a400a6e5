#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace pyext::audit {

using Json = nlohmann::ordered_json;

/// In ASCII. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] inline std::string json_text(const Json& value) {
    return value.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace pyext::audit
